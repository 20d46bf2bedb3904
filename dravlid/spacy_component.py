"""`nlp.add_pipe("dravlid")`. Every spaCy program imports this by its entry point, so it stays light."""

from collections.abc import Iterable, Iterator
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc, Token

import dravlid

SPANS = "lid"
_SYMBOL = "symbol"
_DEFAULTS = {"model": "bundled", "languages": None, "min_confidence": 0.0}

for _name in ("lid_label", "lid_confidence"):
    Token.set_extension(_name, default=None, force=True)
for _name in ("lid_language", "lid_language_confidence", "lid_cmi", "lid_script"):
    Doc.set_extension(_name, default=None, force=True)


class Component:
    """Tags the whole text, as every interface does, and then carries the labels over to spaCy's tokens."""

    def __init__(self, tagger: dravlid.Tagger) -> None:
        self.tagger = tagger

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.tagger.tag(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            posts = self.tagger.tag_each([doc.text for doc in batch])
            yield from map(self._annotate, batch, posts, strict=True)

    def _annotate(self, doc: Doc, post: dravlid.Post) -> Doc:
        doc._.lid_language, doc._.lid_language_confidence = post.language, post.confidence
        doc._.lid_cmi, doc._.lid_script = post.cmi, post.script
        found, first = post.tokens, 0
        for token in doc:
            start, end = token.idx, token.idx + len(token)
            while first < len(found) and found[first].end <= start:
                first += 1
            last = first
            while last < len(found) and found[last].start < end:
                last += 1
            if last > first and not token.is_space:
                values = token._
                values.lid_label, values.lid_confidence = self._label(token, found[first:last])
        spans = (doc.char_span(s.start, s.end, s.label, alignment_mode="expand") for s in post.spans)
        doc.spans[SPANS] = [span for span in spans if span is not None]
        return doc

    def _label(self, token: Token, overlapping: list[dravlid.Token]) -> tuple[str, float]:
        """The label of the longest word that the token overlaps."""
        if token.is_punct and _SYMBOL in self.tagger.labels:  # such as the # of a hashtag
            return _SYMBOL, 1.0
        best = max(overlapping, key=lambda found: (found.label != _SYMBOL, found.end - found.start))
        return best.label, best.confidence


@Language.factory("dravlid", default_config=_DEFAULTS)  # type: ignore[untyped-decorator]
def make_component(
    nlp: Language, name: str, model: str, languages: list[str] | None, min_confidence: float
) -> Component:
    return Component(dravlid.load(model, languages=languages, min_confidence=min_confidence))
