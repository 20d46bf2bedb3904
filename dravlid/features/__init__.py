"""Word features, each defined once for training and scoring."""
