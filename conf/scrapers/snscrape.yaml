# snscrape --jsonl
text_column: rawContent
