# IndicTalk's validation of each turn, for the filter job:
#   dravlid filter-corpus --config conf/indictalk.yaml --variety native --conversation-column lid_record ...
# The paper names the rules and gives no thresholds. Every number here is ours.
varieties:
  native:  # the Indian language in its own script, and English in Roman letters
    scripts: both,native
    min_words: 5  # ours
    min_cmi: 10   # ours: one word in ten from another language
  roman:   # both languages in Roman letters
    scripts: roman
    min_words: 5  # ours
    min_cmi: 10   # ours, and so is the rule: the paper checks the CMI of native-script turns only
