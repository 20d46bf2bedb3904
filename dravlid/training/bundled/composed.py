"""Sentences put together from word lists and frequencies, for what the labelled corpora lack."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from dravlid.settings import read_yaml
from dravlid.training.bundled.gold import VERY_COMMON, Usage
from dravlid.training.bundled.lessons import Lesson, Sentence, plain
from dravlid.training.bundled.plan import INDIAN, Plan
from dravlid.training.bundled.public import DAKSHINA, frequencies, read_spellings, zipf
from dravlid.training.corpus import Corpus

_SHARED_SCRIPT = ("kn", "hi", "mr")  # native words need examples only where two languages share a script
_WITH_FREQUENCIES = ("hi", "bn")
_VOWELS, _CONSONANTS = "aeiou", "bdfghjklmnprstvwyz"
_STRAYS, _CHAT, _SLIPS = 0.45, 0.15, 0.03  # of English sentences, of the same, and of their words
_NOT_INDIAN = "?|en|name|location"
_ACCENTS = re.compile("[\u0300-\u036f]")


class Composer:
    def __init__(self, data: Path, plan: Plan, usage: Usage, gold: Sequence[Corpus]) -> None:
        self.data, self.plan, self.usage, self.random = data, plan, usage, random.Random(0)
        self.phrases = [  # English as people put it into Indian sentences
            phrase
            for corpus in gold
            for sentence in corpus.sentences()
            if any(label in INDIAN for _, label in sentence)
            for english, run in groupby(sentence, lambda pair: pair[1] == "en" and zipf(pair[0]) >= 3)
            if english and len(phrase := list(run)) <= 6
            # Alone among Indian words, `the` or `to` is seldom English.
            if len(phrase) > 2 or all(zipf(form) < VERY_COMMON for form, _ in phrase)
        ]

    def lessons(self, wikipedia: Mapping[str, Corpus]) -> Iterator[Lesson]:
        plan, everyday = self.plan, read_yaml("conf/everyday-words.yaml")
        for language in DAKSHINA:
            spellings = read_spellings(self.data, language)
            text = plain(wikipedia[language]).words[: plan.wikipedia.words]
            yield self._lesson(self._indian(text, language), plan.wikipedia.weight)
            listed = [form for form in spellings["roman"].unique() if zipf(form) < 2]
            if language in _SHARED_SCRIPT:
                native = dict(spellings.drop_duplicates("roman")[["roman", "native"]].to_numpy())
                yield self._lesson(
                    self._indian([native[w] for w in text if w in native], language), plan.wikipedia.weight
                )
                listed += self.random.sample(sorted(set(spellings["native"])), plan.word_lists.words)
            # These are in the background's lexicon, as few real words are, so only the SVM learns from them.
            chosen = self.random.sample(listed, plan.word_lists.words)
            yield self._lesson([[(form, f"{language}|*")] for form in chosen], plan.word_lists.weight)
            if language in _WITH_FREQUENCIES:
                roman = spellings.groupby("native")["roman"].agg(list)
                drawn = self._draw(frequencies(language), plan.everyday.words)
                spelled = [self.random.choice(roman[form][:2]) for form in drawn if form in roman]
                drawn = [form for form in drawn if not form.isascii() and language in _SHARED_SCRIPT]
                yield self._lesson(self._indian(spelled + drawn, language), plan.everyday.weight)
        chat = everyday.pop("en").split()
        for name, words in everyday.items():
            language, forms = (
                name.split()[0],
                plain(Corpus.of([[(word, "") for word in words.split()]])).words,
            )
            drawn = self._draw({form: 1 / (30 + rank) for rank, form in enumerate(forms)}, 60 * len(forms))
            sentences = [[(form, language) for form in span] for span in self._spans(drawn)]
            yield self._lesson([self._mixed(sentence) for sentence in sentences], plan.everyday.weight)
        yield self._lesson(self._english(chat), plan.english.weight)
        yield from self._foreign(wikipedia)

    def _lesson(self, sentences: Sequence[Sentence], weight: float, fold: int | None = None) -> Lesson:
        return Lesson(Corpus.of(sentences), weight, fold)

    def _draw(self, shares: Mapping[str, float], count: int, power: float = 1) -> list[str]:
        return self.random.choices(list(shares), [share**power for share in shares.values()], k=count)

    def _spans(self, words: Sequence[str], typical: int = 7) -> Iterator[Sequence[str]]:
        """Cut running text to the lengths of comments."""
        start = 0
        while start < len(words):
            size = max(1, round(typical * self.random.lognormvariate(0, 0.75)))
            yield words[start : start + size]
            start += size

    def _mixed(self, sentence: Sentence) -> Sentence:
        pieces = [[pair] for pair in sentence]
        for _ in range(self.random.choice((0, 0, 1, 2)) * (1 + len(sentence) // 10)):
            pieces.insert(self.random.randint(0, len(pieces)), self.random.choice(self.phrases))
        return [pair for piece in pieces for pair in piece]

    def _indian(self, words: Sequence[str], language: str) -> list[Sentence]:
        labels = {
            form: self._label(form, language, count / len(words)) for form, count in Counter(words).items()
        }
        return [self._mixed([(form, labels[form]) for form in span]) for span in self._spans(words)]

    def _label(self, form: str, language: str, share: float) -> str:
        """Romanised text spells its names and English loans as English does."""
        usual, own = self.usage.usual(form), self.usage.times(form, language)
        if not form.isascii():
            return language
        if usual in ("name", "location") and len(form) > 3 and not own:
            return f"{usual}|name|location|{language}"
        if self.usage.is_mixed(form, language):
            return "mixed"
        if usual == "en" and len(form) > 3 and zipf(form) >= 3 and own * 5 < self.usage.times(form, "en"):
            return "en"
        if zipf(form) >= 2.5 and not own and share < max(2e-4, 3 * frequencies("en").get(form, 0)):
            return f"?|{language}|en|name|location"
        return f"{language}|name|location"

    def _english(self, chat: Sequence[str]) -> list[Sentence]:
        shares = {form: share for form, share in frequencies("en").items() if form.isascii()}
        spans = self._spans(self._draw(shares, self.plan.english.words, 0.9), typical=10)
        sentences = [[self._in_english(form) for form in span] for span in spans]
        # A lone odd word in English is more often a name, slang or a slip than an Indian word.
        indian = [form for form in self.usage.labels if self.usage.usual(form) in INDIAN and zipf(form) >= 2]
        rare = [form for form in shares if zipf(form) < 2]
        for sentence in sentences:
            if len(sentence) > 2 and self.random.random() < _STRAYS:
                stray = self.random.choice(self.random.choice((indian, rare)))
                sentence.insert(self.random.randint(0, len(sentence)), (stray, _NOT_INDIAN))
            if len(sentence) > 1 and self.random.random() < _CHAT:
                place = self.random.choice((0, len(sentence), self.random.randint(0, len(sentence))))
                sentence.insert(place, (self.random.choice(chat), "en"))
        return sentences

    def _in_english(self, form: str) -> tuple[str, str]:
        usual = self.usage.usual(form)
        if usual in ("name", "location") or (self.usage.is_place(form) and zipf(form) < 5 and not usual):
            return form, f"{usual or 'location'}|name|location|en"
        if usual in INDIAN and zipf(form) < 3.5:
            return form, _NOT_INDIAN
        if self.random.random() < _SLIPS:
            at, letter = self.random.randrange(len(form) + 1), self.random.choice(_VOWELS + _CONSONANTS)
            slip = form[:at] + self.random.choice(("", letter, form[at : at + 1] * 2)) + form[at + 1 :]
            slip = self.random.choice((slip, form[:at] + letter + form[at:])) or form
            return slip, "en|name" if len(form) > 4 else _NOT_INDIAN
        return form, "en" if zipf(form) >= 4.5 else "en|name|location"

    def _foreign(self, wikipedia: Mapping[str, Corpus]) -> Iterator[Lesson]:
        sample, english = self.plan.foreign, frequencies("en")
        for number, language in enumerate(self.plan.foreign_languages):
            shares = {
                form: share
                for form, share in frequencies(language).items()
                if share > 2 * english.get(form, 0)
            }
            sentences = [
                [(_ACCENTS.sub("", form) if hurried else form, "other") for form in span]
                for span in self._spans(self._draw(shares, sample.words))
                for hurried in [self.random.random() < 0.3]
            ]
            yield self._lesson(sentences, sample.weight, number // 2 if number % 2 else None)
        # Made-up languages, for the networks alone: real text with its letters swapped about.
        for corpus in wikipedia.values():
            forms, sentences = (
                [form[:9] for form in plain(corpus).words[-sample.words :] if form.isascii()],
                [],
            )
            for span in self._spans(forms):
                swapped = (self.random.sample(letters, len(letters)) for letters in (_VOWELS, _CONSONANTS))
                cipher = str.maketrans(
                    _VOWELS + _CONSONANTS, "".join(char for some in swapped for char in some)
                )
                sentences.append([(form.translate(cipher), "?|other") for form in span])
            yield self._lesson([sentence for sentence in sentences if len(sentence) > 2], sample.weight)
