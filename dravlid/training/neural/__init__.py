"""Training of the character-embedding models. Only `recipe` can be imported without PyTorch."""
