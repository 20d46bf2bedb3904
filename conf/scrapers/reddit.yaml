# Reddit comment archives, such as RC_2023-01.zst. For submissions, add --text-column selftext.
text_column: body
