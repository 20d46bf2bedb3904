"""Tiny model-labelled corpora, and a way to run commands. The core, training and Spark tests share them."""

import contextlib
import io
import random
from typing import NamedTuple

from dravlid.cli import main

WORDS = {
    "tm": "semma padam romba nalla irukku enna vera thala idhu paaru illa oru வணக்கம் படம் நல்லா",
    "en": "movie super good trailer waiting the best song very nice this is better nan null",
    "name": "Ajith Vijay Rajini Suriya Nayanthara",
    "tmen": "trailerum songla movieku fansuku",
}
RARE = {"tm": ("ikku", "anga", "udhu"), "en": ("ing", "tion", "ness")}  # endings of words that occur once
SMALL_FASTTEXT = {"dimension": 8, "buckets": 500, "epochs": 2}


def invented(rng, syllables=3):
    return "".join(rng.choice("bdgklmnprstv") + rng.choice("aeiou") for _ in range(syllables))


def sentences(count, seed=0):
    """Each ends in CoLI's `*`. `than` is Tamil among Tamil words, and English among English ones."""
    rng, made = random.Random(seed), []
    for _ in range(count):
        language = rng.choice(["tm", "en"])
        labels = [language] * rng.randint(3, 5) + rng.choices(list(WORDS), k=1)
        pairs = [(rng.choice(WORDS[label].split()), label) for label in labels]
        pairs.insert(1, (invented(rng, 2) + rng.choice(RARE[language]), language))
        if rng.random() < 0.4:
            pairs.insert(2, ("than", language))
        made.append([*pairs, ("*", "sym")])
    return made


def write_csv(path, made, header="Word,Tag"):
    rows = [",".join(pair) for sentence in made for pair in sentence]
    path.write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
    return path


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def run(*args):
    """`dravlid ARGS`, in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
    out.seek(0)
    return Ran(code, out.read(), err.getvalue())


def succeeds(*args):
    ran = run(*args)
    assert ran.code == 0, ran.err
    return ran


def refused(*args):
    """The message of a command that must fail."""
    ran = run(*args)
    assert (ran.code, ran.out) == (2, "")
    return ran.err
