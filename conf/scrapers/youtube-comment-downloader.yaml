# youtube-comment-downloader's JSON Lines, whatever the files are called.
format: jsonl
text_column: text
