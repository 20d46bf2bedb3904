# IndicTalk: a row for each turn of a conversation.
text_column: Conversation[].text
