# twarc2: a page of tweets on each line. After `twarc2 flatten`, no settings are needed.
text_column: data[].text
# The whole page's users and quoted tweets, which would be repeated for each tweet.
drop_columns: [includes, errors]
