"""Draw accuracy against speed. Each model trains on four fifths of one file, and is scored on the rest.

python benchmarks/chart.py --posts FILE --labelled FILE --models DIR --output docs/speed.png
"""

import argparse
import os
from pathlib import Path

import numpy as np
from corpus import build_posts, split_words
from library import SLICE, cld2, fresh, rate
from matplotlib.figure import Figure
from peers import PlainRecipe, supervised_fasttext

from dravlid.commands.labelled import LabelledSettings
from dravlid.models.saved import write_model
from dravlid.settings import read_yaml
from dravlid.training.evaluation import predict
from dravlid.training.examples import assign_folds
from dravlid.training.fit import fit
from dravlid.training.labels import read_label_map
from dravlid.training.readers import read_labelled
from dravlid.training.recipe import LinearRecipe

RECIPES = ("default", "closed-track", "paper", "char-cnn", "char-bilstm", "char-bilstm-crf")


def draw(ours, peers, cld2_rate, output):
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for points, name, marker in ((ours, "dravlid", "o"), (peers, "peers", "s")):
        axes.scatter(*zip(*points.values(), strict=True), marker=marker, label=name)
        for label, point in points.items():
            shift = (6, -3) if points is ours else (-14, -15)  # fastText stands beside char-bilstm
            axes.annotate(label, point, xytext=shift, textcoords="offset points", fontsize=9)
    axes.axvline(cld2_rate, color="grey", linestyle="--", label="pycld2, which cannot label this text")
    axes.set(xscale="log", xlabel="Words a second, one core", ylabel="Word accuracy")
    axes.margins(0.15)
    axes.legend(loc="upper left")
    figure.savefig(output, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", required=True, help="Parquet with a text column, or a text file")
    parser.add_argument("--labelled", required=True, help="a CoLI training file")
    parser.add_argument("--models", type=Path, required=True, help="keeps the trained models for a rerun")
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    corpus = read_labelled(args.labelled).relabelled(read_label_map("conf/label-maps/coli.yaml"))
    held_out = assign_folds(corpus, 5) == 0
    train, test = corpus.take(np.flatnonzero(~held_out)), corpus.take(np.flatnonzero(held_out))
    posts, gold, ours, peers = build_posts(args.posts, 2_000_000), np.array(test.labels), {}, {}
    for name in RECIPES:
        if not (args.models / name).exists():
            recipe = (
                LinearRecipe()
                if name == "default"
                else LabelledSettings(**read_yaml(f"conf/{name}.yaml")).recipe
            )
            write_model(fit(train, recipe, scored=[test]), args.models / name)
        tagger = fresh(args.models / name)
        ours[name] = rate(tagger.tag_posts, posts), np.mean(predict(tagger, test) == gold)
    for name, label in (
        ("fastText", supervised_fasttext(train)),
        ("paper, in scikit-learn", PlainRecipe(train).predict),
    ):
        speed = rate(label, posts[:SLICE], split_words(posts[:SLICE]).to_pylist())
        peers[name] = speed, np.mean(label(test.words) == gold)
    cld2_rate = rate(cld2, posts, posts.to_pylist())
    for name, (speed, accuracy) in (ours | peers).items():
        print(f"{name:24}{accuracy:.4f}{speed:12,.0f} words/s{speed / cld2_rate:7.2f}x pycld2")
    draw(ours, peers, cld2_rate, args.output)


if __name__ == "__main__":
    main()
