# yt-dlp --write-comments. The video's id becomes parent_id, since a comment has an id too.
text_column: comments[].text
# Download details, often hundreds of kilobytes, which would be repeated for each comment.
drop_columns: [formats, requested_formats, requested_downloads, thumbnails, subtitles, automatic_captions, heatmap, http_headers]
