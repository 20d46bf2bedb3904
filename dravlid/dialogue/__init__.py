"""Generate, validate and judge code-mixed dialogues, after IndicTalk. Nothing else imports this package."""
