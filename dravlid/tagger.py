"""The one scoring path: text, tokens, scores, labels. Every interface calls it."""

import os
from collections.abc import Iterable, Sequence, Sized
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from dravlid.columns import MAX_POST_BYTES, POST_SCHEMA, TOKEN, UNCERTAIN, WORD_SCHEMA
from dravlid.errors import DravlidError
from dravlid.kernels.compiled import Array
from dravlid.languages import code_of
from dravlid.mixing.counts import post_cmi, roles_of
from dravlid.models.families import scorer_of
from dravlid.models.post_language import IS_INDIAN, PostLanguages, language_ranks
from dravlid.models.saved import Model, bundled_checksum, read_model
from dravlid.post import Post, Token
from dravlid.text.arrow import numbers, pooled_copy, validity
from dravlid.text.batches import batches, check_post_size
from dravlid.text.names import Names
from dravlid.text.scripts import POST_SCRIPTS, post_scripts
from dravlid.text.tokens import Tokens, tokenize
from dravlid.text.words import Strings, Words, buffers, is_missing, to_arrow, to_utf8

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["MAX_POST_BYTES", "POST_SCHEMA", "UNCERTAIN", "WORD_SCHEMA", "Post", "Tagger", "Token", "load"]


class _Batch(NamedTuple):
    tokens: Tokens
    labels: Array
    confidence: Array
    languages: Array
    language_confidence: Array
    cmi: Array
    scripts: Array


class Tagger:
    """Labels words with one model. It may be shared between threads, and pickled."""

    def __init__(
        self, model: Model, *, languages: Iterable[str] | None = None, min_confidence: float = 0.0
    ) -> None:
        self._scorer = scorer_of(model)
        self.model = model
        self.labels: tuple[str, ...] = tuple(model.manifest["labels"])
        self.languages: tuple[str, ...] = tuple(model.manifest["languages"])
        self.mixed: tuple[str, ...] = tuple(model.manifest["mixed"])
        self.span_labels = (*self.languages, *self.mixed)
        self.model_id = model.id
        self._names = (*self.labels, UNCERTAIN, "other", None)  # so -1 is null
        self._spelled = Names([*self.labels, UNCERTAIN])
        self._roles = roles_of(self.labels, self.languages, self.mixed)
        self._ranks = language_ranks(self.labels, self.languages)
        self._set_options(languages, min_confidence)

    def with_options(self, *, languages: Iterable[str] | None = None, min_confidence: float = 0.0) -> Tagger:
        """The same model and cache, with other options."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other._set_options(languages, min_confidence)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """The bundled model travels as its checksum alone."""
        model = None if self.model.checksum == bundled_checksum() else self.model
        return _unpickle, (self.model.checksum, model, self._chosen, self._min_confidence)

    def _set_options(self, languages: Iterable[str] | None, min_confidence: float) -> None:
        names = languages.split(",") if isinstance(languages, str) else languages or self.languages
        chosen = {self._label_of(name) for name in names}
        if unknown := chosen - set(self.languages):
            raise DravlidError(
                f"the model has no language {', '.join(sorted(map(repr, unknown)))}; "
                f"it has {', '.join(self.languages)}"
            )
        if not 0 <= min_confidence <= 1:
            raise DravlidError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        self._chosen, self._min_confidence = sorted(chosen), min_confidence
        # Only the Indian languages are narrowed: English, names and the rest stay open.
        self._allowed = np.array([label in chosen for label in self.labels]) | (self._ranks < IS_INDIAN)
        self._post_languages = PostLanguages(self.model, self._allowed, self._names.index("other"))

    def _label_of(self, name: str) -> str:
        """The model's label for a language's code or name, in any letter case."""
        name = str(name).strip()
        same = [label for label in self.languages if code_of(label).casefold() == code_of(name).casefold()]
        return same[0] if same and name not in same else name

    def tag(self, text: str | None) -> Post:
        """Tag one post. None and NaN give an empty `Post`."""
        if isinstance(text, str):
            return self.tag_each([text])[0]
        if not is_missing(text):
            raise DravlidError(f"expected a string, not {type(text).__name__}")
        return Post(None, None, None, None, [])

    def tag_each(self, texts: Sequence[str]) -> list[Post]:
        """Tag a few posts, or a few thousand, into Python objects."""
        if not _are_strings(texts):
            raise DravlidError("tag_each takes a list of strings")
        encoded = [to_utf8(text) for text in texts]
        sizes = [0, *map(len, encoded)]
        check_post_size(max(sizes))
        data, offsets = (
            np.frombuffer(bytearray().join(encoded), np.uint8),
            np.array([*accumulate(sizes)], np.int32),
        )
        tokens, labels, confidence, *of_posts = self._tag(data, offsets)
        rows = zip(
            *(column.tolist() for column in (tokens.starts, tokens.ends, labels, confidence)), strict=True
        )
        names, posts = self._names, []
        for text, (first, last), language, sure_of_language, cmi, script in zip(
            texts,
            pairwise(tokens.words.posts.tolist()),
            *(column.tolist() for column in of_posts),
            strict=True,
        ):
            found = [
                Token(text[start:end], start, end, names[label], sure)
                for start, end, label, sure in islice(rows, last - first)
            ]
            chance = sure_of_language if language >= 0 else None
            posts.append(
                Post(text, names[language], cmi, POST_SCRIPTS[script], found, chance, self.span_labels)
            )
        return posts

    def tag_posts(self, texts: Strings) -> pa.Table:
        """Tag a list, Series or Arrow array of posts. The table has a row for each, in `POST_SCHEMA`."""
        names, script_names = Names(self._names), Names(POST_SCRIPTS)
        parts, model_ids = [], self._model_ids(0)
        for batch in batches(to_arrow(texts)):
            tokens, labels, confidence, languages, chances, cmi, scripts = self._tag(*buffers(batch))
            # The tokenizer's arrays have room to spare, so copy what the table keeps.
            words = Words(*map(pooled_copy, tokens.words))
            starts, ends, sure = (
                numbers(pooled_copy(one)) for one in (tokens.starts, tokens.ends, confidence)
            )
            fields = [words.to_arrow(), starts, ends, self._spelled.take(labels), sure]
            if len(model_ids) < len(batch):  # the batches share one column
                model_ids = self._model_ids(2 * len(batch))
            columns = [
                names.take(languages % len(self._names)),
                numbers(chances, languages >= 0),
                pa.ListArray.from_arrays(
                    numbers(words.posts), pa.StructArray.from_arrays(fields, fields=TOKEN)
                ),
                numbers(cmi, validity(batch)),
                script_names.take(scripts.astype(np.int16)),
                model_ids[: len(batch)],
            ]
            parts.append(pa.RecordBatch.from_arrays(columns, schema=POST_SCHEMA))
        return pa.Table.from_batches(parts, POST_SCHEMA)

    # Quoted, or `inspect.signature` would look for pandas, which is slow to import.
    def tag_series(self, texts: "pd.Series") -> "pd.DataFrame":  # noqa: UP037
        """The columns of `tag_posts`, with the index of a pandas Series."""
        if not hasattr(texts, "iloc"):
            raise DravlidError(f"tag_series takes a pandas Series, not a {type(texts).__name__}")
        return self.tag_posts(texts).to_pandas().set_axis(texts.index)

    def tag_words(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """Label posts that are already split into words."""
        sentences = list(sentences)
        if any(isinstance(sentence, str) or not isinstance(sentence, Sized) for sentence in sentences):
            raise DravlidError("tag_words takes a list of words for each post, such as [['Semma', 'bro']]")
        posts = np.cumsum([0, *map(len, sentences)])
        table = self.tag_word_column([word for sentence in sentences for word in sentence], posts)
        labels = table["lid_label"].to_pylist()
        return [labels[start:end] for start, end in pairwise(posts)]

    def tag_word_column(self, words: Strings, post_offsets: Array | None = None) -> pa.Table:
        """Label a column of words, in `WORD_SCHEMA`. Without offsets, each word stands alone.

        A null or blank word gets no label, and is no context for its neighbours.
        """
        present, kept = Words.of(words, post_offsets).without_blanks()
        labels, confidence, _ = self._scorer.score(present, self._allowed)
        columns = [self._spelled.take(self._doubted(labels, confidence)), numbers(confidence)]
        if len(labels) < len(kept):
            rows = numbers(np.cumsum(kept) - 1, kept)
            columns = [column.take(rows) for column in columns]
        return pa.table([*columns, self._model_ids(len(kept))], schema=WORD_SCHEMA)

    def transliterate(self, posts: Strings) -> list[str | None]:
        """The posts, with each romanised Indian word in the script of its own label."""
        from dravlid.transliterate import transliterate_posts  # opens a model of its own

        texts = to_arrow(posts)
        return list(transliterate_posts(texts, self.tag_posts(texts)).to_pylist())

    def transliterate_words(self, words: Sequence[str], language: str) -> list[str]:
        """Romanised words of a known language, in its script."""
        from dravlid.transliterate import transliterate_words

        return transliterate_words(words, code_of(language))

    def _model_ids(self, count: int) -> pa.StringArray:
        return Names([self.model_id]).take(np.zeros(count, np.int16))

    def _tag(self, data: Array, offsets: Array) -> _Batch:
        tokens = tokenize(data, offsets)
        labels, confidence, totals = self._scorer.score(tokens.words, self._allowed, totals=True)
        languages, chances = self._post_languages.choose(totals, tokens.scripts)
        languages, labels = self._doubted(languages, chances), self._doubted(labels, confidence)
        cmi = post_cmi(labels, tokens.words.posts, self._roles)
        return _Batch(tokens, labels, confidence, languages, chances, cmi, post_scripts(tokens.scripts))

    def _doubted(self, labels: Array, confidence: Array) -> Array:
        if self._min_confidence:
            labels[confidence.astype(float) < self._min_confidence] = len(self.labels)
        return labels


def load(
    source: str | os.PathLike[str] = "bundled",
    *,
    languages: Iterable[str] | None = None,
    min_confidence: float = 0.0,
) -> Tagger:
    """Open the bundled model, or a model folder."""
    return Tagger(read_model(source), languages=languages, min_confidence=min_confidence)


_unpickled: dict[str, Tagger] = {}  # a pool sends its tagger with every task, and this keeps the word cache


def _unpickle(checksum: str, model: Model | None, languages: list[str], min_confidence: float) -> Tagger:
    if (tagger := _unpickled.get(checksum)) is None:
        if model is None and checksum != bundled_checksum():
            raise DravlidError("this tagger was pickled with another version of dravlid. Load it afresh")
        if len(_unpickled) > 3:
            _unpickled.clear()
        tagger = _unpickled[checksum] = Tagger(model or read_model())
    return tagger.with_options(languages=languages, min_confidence=min_confidence)


def _are_strings(texts: Sequence[str]) -> bool:
    return not isinstance(texts, str) and isinstance(texts, Sized) and all(isinstance(t, str) for t in texts)
