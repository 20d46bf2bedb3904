# The character BiLSTM, then a second BiLSTM over the post's words, and a CRF. See docs/neural.md.
recipe:
  family: neural
  encoder: bilstm
  context: true
  ngrams: true
  balance: 0.3
  batch_words: 256  # 64 words would be only a few posts
  learning_rate: 0.003  # there are a quarter as many steps
