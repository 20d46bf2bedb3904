"""Print the first posts of a tagged folder, each word with its label."""

import sys

import pyarrow.dataset

print()
for post in pyarrow.dataset.dataset(sys.argv[1]).head(20).to_pylist():
    words = " ".join(f"{token['text']}/{token['label']}" for token in post["lid_tokens"])
    print(f"{post['lid_language'] or '-':>5}  {words}")
print(f"\nThe report is {sys.argv[1]}/_report.html")
