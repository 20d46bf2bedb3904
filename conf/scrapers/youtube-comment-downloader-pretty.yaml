# youtube-comment-downloader --pretty: one document with a comments array.
format: json
text_column: comments[].text
