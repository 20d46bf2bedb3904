# IndicTalk: a row for each turn of a conversation.
text_column: Conversation[].text
# A conversation has no id of its own. This adds lid_record, for filter-corpus --conversation-column.
number_records: true
