# Character embeddings, a BiLSTM and a softmax. See docs/neural.md.
recipe:
  family: neural
  encoder: bilstm
  ngrams: true  # false gives the paper's network exactly, and lower accuracy on small corpora
  balance: 0.3
