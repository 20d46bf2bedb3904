"""The tokenizer: posts to tokens, with offsets in code points of the original text."""

from typing import NamedTuple

import numpy as np

from dravlid.kernels.compiled import Array, inner, kernel
from dravlid.text.chunks import CHUNK, copy_chunk, leading_letters, with_spare
from dravlid.text.markup import ESCAPE, markup_end
from dravlid.text.normal import FOREIGN, WORD, kind_of
from dravlid.text.patterns import link_end, reddit_end, scheme_start, symbol_end, tag_end
from dravlid.text.unicode import (
    DIGIT,
    EMOJI,
    FLAG,
    JOINER,
    LATIN,
    LETTER,
    MARK,
    MODIFIER,
    PUNCT,
    SPACE,
    class_of,
    decode,
    is_indic_letter,
    script_of,
)
from dravlid.text.words import Strings, Words

_ZWJ, _KEYCAP, _EMOJI_STYLE = 0x200D, 0x20E3, 0xFE0F
_APOSTROPHES = (ord("'"), ord("’"))
_X = ord("x")
_IN_NUMBER = (ord("."), ord(","), ord(":"))


class Tokens(NamedTuple):
    words: Words
    starts: Array
    ends: Array
    # For each post, a bit for each of SCRIPTS. Links and emoticons do not count as Roman letters.
    scripts: Array


def tokenize(data: Array, offsets: Array) -> Tokens:
    """Split the UTF-8 posts `data[offsets[p]:offsets[p + 1]]`."""
    # Room for a token in every byte. Pages that stay untouched cost nothing.
    size = len(data)
    text, (posts, scripts) = np.empty(size + CHUNK, np.uint8), np.empty((2, len(offsets)), np.int32)
    bounds = np.empty((3, size + 1), np.int32)
    count = _split(with_spare(data), offsets, text, bounds, posts, scripts)
    words = Words(text[: bounds[0, count]], bounds[0, : count + 1], posts)
    return Tokens(words, bounds[1, :count], bounds[2, :count], scripts[:-1])


def split_posts(texts: Strings) -> Words:
    return tokenize(*Words.of(texts)[:2]).words


@inner
def _keycap_end(data: Array, at: int, end: int) -> int:
    """A digit, `#` or `*` drawn as a key, which is an emoji."""
    code, after = decode(data, at + 1, end)
    if code == _EMOJI_STYLE:
        code, after = decode(data, after, end)
    return after if code == _KEYCAP and data[at] < 0x80 else at


@inner
def _word_end(data: Array, at: int, end: int) -> int:
    previous = SPACE
    while True:
        code, after = decode(data, at, end)
        kind = class_of(code)
        if kind == PUNCT:
            following = class_of(decode(data, after, end)[0])
            if not (
                (code in _APOSTROPHES and following == LETTER)
                or (code in _IN_NUMBER and previous == DIGIT and following == DIGIT)
            ):
                return at
        elif kind == SPACE or kind > PUNCT or (kind == DIGIT and _keycap_end(data, at, end) > at):
            return at
        previous, at = kind, after


@inner
def _emoji_end(data: Array, at: int, end: int) -> int:
    """One picture, with its skin tone and whatever is joined to it."""
    previous, at = decode(data, at, end)
    open_flag = class_of(previous) == FLAG
    while True:
        code, after = decode(data, at, end)
        kind = class_of(code)
        if not (
            kind in (JOINER, MODIFIER) or (kind == EMOJI and previous == _ZWJ) or (kind == FLAG and open_flag)
        ):
            return at
        previous, at, open_flag = code, after, False


@inner
def _punctuation_end(data: Array, at: int, end: int) -> int:
    """A run of punctuation, or a token that starts with it."""
    start = at
    while at < end:
        code, after = decode(data, at, end)
        kind = class_of(code)
        if kind not in (PUNCT, JOINER) and (kind != MARK or script_of(code)):
            break
        stop = max(_keycap_end(data, at, end), tag_end(data, at, end), symbol_end(data, at, end))
        stop = max(stop, reddit_end(data, at, end))
        if stop > at:
            return stop if at == start else at
        at = after
    return at


@inner
def _token_end(data: Array, at: int, letters_end: int, end: int, kind: int) -> int:
    if kind >= EMOJI:
        return _emoji_end(data, at, end)
    if kind == PUNCT:
        return _punctuation_end(data, at, end)
    stop = _word_end(data, letters_end, end)
    if stop == at:
        return _keycap_end(data, at, end)
    if stop < end and data[stop] > 32:
        special = max(link_end(data, at, end), symbol_end(data, at, end))
        if special >= stop:  # a shorter match would have the rest of the word read again
            return special
        return scheme_start(data, at + 1, stop, end)  # a URL stuck to the word before it
    return stop


@inner
def _with_scripts(found: int, data: Array, at: int, end: int) -> int:
    """The bits of `found`, and those of this token's scripts if it is a word."""
    # A word's ends tell if it can add a script, which spares reading most words through.
    if end - at > 2 and (data[at] | data[end - 1] < 0x80) and found & 1 << LATIN:
        return found
    code, position = decode(data, at, end)
    bits = 1 << script_of(code)
    if bits > 1 << LATIN and data[end - 1] >= 0x80 and found & bits:
        return found
    while position < end:
        code, position = decode(data, position, end)
        bits |= 1 << script_of(code)
    return found | bits & ~1 if bits & ~1 & ~found and kind_of(data, at, end) in (WORD, FOREIGN) else found


@kernel
def _split(data: Array, offsets: Array, text: Array, bounds: Array, posts: Array, scripts: Array) -> int:
    count, size = np.uint64(0), 0
    posts[0] = bounds[0, 0] = 0
    for post in range(len(offsets) - 1):
        at, end, position, found = int(offsets[post]), int(offsets[post + 1]), 0, 0
        while at < end:
            # Most tokens are letters up to a space, and need none of the rules.
            stop = roman_end = min(at + leading_letters(data, at), end)
            while stop + 3 <= end and is_indic_letter(data, stop):
                stop += 3
            if stop == at or (stop < end and data[np.uint64(stop)] != 32):
                code, after = decode(data, at, end)
                kind = class_of(code)
                letters_end, stop = stop, markup_end(data, at, end) if code == ESCAPE else at
                if kind not in (SPACE, JOINER):
                    stop = max(_token_end(data, at, letters_end, end, kind), after)
                elif stop == at:
                    at, position = after, position + 1
                    continue
            if stop == roman_end and data[np.uint64(at)] | 32 != _X:  # `xD` is a face
                found |= 1 << LATIN
            else:
                found = _with_scripts(found, data, at, stop)
            bounds[1, count] = position
            while at < stop:
                step = min(stop - at, CHUNK)
                position += copy_chunk(data, at, text, size, step)
                at, size = at + step, size + step
            bounds[2, count] = position
            count += np.uint64(1)
            bounds[0, count] = size
            if at < end and data[np.uint64(at)] == 32:
                at, position = at + 1, position + 1
        posts[post + 1], scripts[post] = count, found
    return int(count)
