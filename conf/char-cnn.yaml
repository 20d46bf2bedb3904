# Character embeddings, filters of widths 2 to 5, max-pooling and a softmax. See docs/neural.md.
recipe:
  family: neural
  encoder: cnn
  ngrams: true  # false gives the paper's network exactly, and lower accuracy on small corpora
  balance: 0.3
