"""Score a rebuilt bundled model, with no language given, on the text that its plan held out.

python benchmarks/bundled.py --data DIR --model DIR [--translations DIR]
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd

import dravlid
from dravlid.settings import validate
from dravlid.training.bundled.build import Sources
from dravlid.training.bundled.plan import INDIAN, Plan
from dravlid.training.evaluation import evaluate
from dravlid.training.labels import read_label_map
from dravlid.training.readers import read_labelled

TRAINED_AGAINST = "es,pt,fr,it,de,nl,id,tr,fi,pl,cs,ro,hu,sv,da,ms,lt,vi,ca,lv"
NEVER_SEEN = "af,az,br,cy,eo,et,eu,ga,gd,ig,is,lb,sk,sl,sq,sw,tk,uz"


def word_scores(tagger, corpus):
    tagged = tagger.tag_word_column(corpus.words, corpus.posts)
    gold, predicted = np.array(corpus.labels), np.array(tagged["lid_label"].to_pylist())
    of_language = np.isin(gold, tagger.languages)
    right, confidence = (gold == predicted)[of_language], tagged["lid_confidence"].to_numpy()[of_language]
    per_label = evaluate(gold, predicted, corpus.words).per_label
    bins = np.minimum(confidence * 15, 14).astype(int)
    return {
        "words": of_language.sum(),
        "accuracy": right.mean(),
        "macro F1": np.mean([per_label[label].f1 for label in set(gold)]),
        "calibration error": np.abs(np.bincount(bins, right - confidence)).sum() / len(right),
    }


def post_share(tagger, texts, languages):
    found = pd.Series(tagger.tag_posts(texts)["lid_language"].to_pylist()).dropna()
    return {"posts": len(found), "share": found.isin(languages).mean()}


def as_posts(corpus, label, *, native=None):
    texts = [" ".join(word for word, _ in one) for one in corpus.sentences() if one[0][1] == label]
    return (
        texts
        if native is None
        else [text for text in texts if re.search(native, text) and not re.search("[A-Za-z]", text)]
    )


def translations(folder, language):
    """Messages of four words or more, from gettext files."""
    text = "".join(path.read_text("utf-8") for path in sorted(folder.glob(f"**/{language}/LC_MESSAGES/*.po")))
    messages = re.findall(r'^msgstr(?:\[0\])? "(.+)"$', text.replace('"\n"', ""), re.M)
    cleaned = {
        re.sub(r"%\(\w+\)\w|%\w|\{\w*\}|<.*?>|\\.", " ", one) for one in messages if "Content-Type" not in one
    }
    return sorted(message for message in cleaned if len(re.findall(r"[^\s\d\W]\S+", message)) >= 4)


def report(tagger, sources, folder):
    only = sources.data / "evaluation-only"
    l3cube = read_label_map("conf/label-maps/l3cube.yaml")
    corpora = sources.held_out | {
        "hinglid": read_labelled(only / "hinglid/validation.txt").relabelled(l3cube),
        "melid": read_labelled(only / "melid/lid_eval.csv").relabelled(l3cube),
    }
    print(pd.DataFrame({name: word_scores(tagger, corpus) for name, corpus in corpora.items()}).T.round(3))

    comments, english = (
        sources.held_out_comments,
        pd.read_csv(only / "hope-edi/english_goldlabels.csv", sep=";"),
    )
    posts = {}
    for language in ("ta", "te", "ml", "kn", "tcy"):
        posts[f"{language} comments given {language}"] = (as_posts(comments, language), [language])
        posts[f"{language} comments given en"] = (as_posts(comments, language), ["en"])
    for language in ("kn", "tcy"):
        posts[f"{language} comments in Kannada script"] = (
            as_posts(comments, language, native="[\u0c80-\u0cff]"),
            [language],
        )
    posts["English comments given an Indian language"] = (english["text"], INDIAN)
    posts["English comments given en"] = (english["text"], ["en"])
    if folder:
        for language in ("hi", "mr", "kn"):
            posts[f"{language} messages in native script"] = (translations(folder, language), [language])
        for name, languages in (("trained against", TRAINED_AGAINST), ("never seen", NEVER_SEEN)):
            texts = [text for language in languages.split(",") for text in translations(folder, language)]
            posts[f"foreign, {name}, given an Indian language"] = (texts, INDIAN)
        posts["Swahili given an Indian language"] = (translations(folder, "sw"), INDIAN)
    print(pd.DataFrame({name: post_share(tagger, *case) for name, case in posts.items()}).T.round(3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True, help="from dravlid rebuild --hold-out 10")
    parser.add_argument("--translations", type=Path, help="a folder of gettext catalogues, such as Django's")
    args = parser.parse_args()
    tagger = dravlid.load(args.model)
    manifest = tagger.model.manifest
    report(tagger, Sources(args.data, validate(Plan, manifest["plan"] | {"recipe": {}})), args.translations)


if __name__ == "__main__":
    main()
