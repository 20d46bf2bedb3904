# The CoLI-Dravidian 2025 system: TF-IDF, four word shapes and FastText, into LinearSVC.
recipe:
  ngrams: [2, 5]
  word_ends: false
  shapes: [length, capitalised, alphanumeric, digits]
  fasttext: {dimension: 100}
  max_iterations: 10000
  repeats: 1
  background: false
  networks: false
  skip_slipped: false
