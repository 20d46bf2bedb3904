"""What stays out of the output: contact details, and passages of the source."""

import re

QUOTE_WORDS = 12  # so many words in a row are a copy, not a shared name or phrase

_EMAIL = re.compile(r"[\w.%+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_DASH = r" ?[\u2010-\u2015-] ?"
_GAP = r"[ \u00a0.()\u2010-\u2015-]"
_YEAR = r"(?:19|20)\d\d"
_FIGURES = (
    rf"{_YEAR}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]{_YEAR}",
    rf"{_YEAR}(?:{_GAP}{{1,3}}{_YEAR})+",
    rf"[0-2]?\d\.[0-5]\d{_DASH}[0-2]?\d\.[0-5]\d",  # 10.30-11.45
    rf"[1-5]\d{{1,2}}00{_DASH}\d{{2,3}}00",  # 1500-2000; a mobile number starts with 6 to 9
)
# Figures come first, so that they are stepped over and do not join the digits beside them.
_DIGITS = re.compile(
    rf"(?P<figure>(?:{'|'.join(_FIGURES)})(?!\d))|(?:\(?\+|\((?=\d+\)))?\d(?:{_GAP}{{0,3}}\d)*"
)
_AMOUNT = re.compile(r"\d+(?:\.\d+)?")
# Names and URLs are full of long ids, so there a phone number needs a country code or a mobile's form.
_PHONE_IN_NAME = re.compile(r"\+\d(?:[ -]?\d){9,}|(?<![^\W_])[6-9]\d{4}[ -]?\d{5}(?![^\W_])")
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_SECRET = re.compile(r"([?&][\w-]{0,40}(?:key|token|secret|password|sig|signature|credential)=)[^&#]*", re.I)


def _mask_phone(match: re.Match[str]) -> str:
    text = match[0]
    digits = sum(character.isdigit() for character in text)
    is_figure = match["figure"] or digits < 8 or (digits < 10 and _AMOUNT.fullmatch(text))
    return text if is_figure else "[phone]"


def mask(text: str) -> str:
    """Replace e-mail addresses and phone numbers, whatever script their digits are in."""
    return _DIGITS.sub(_mask_phone, _EMAIL.sub("[email]", text) if "@" in text else text)


def mask_name(name: str) -> str:
    """A file's name or a URL, without contact details, passwords or access keys."""
    name = _SECRET.sub(r"\1[secret]", _LOGIN.sub("", name)).replace("%40", "@")
    return _PHONE_IN_NAME.sub("[phone]", _EMAIL.sub("[email]", name))


def passages(text: str) -> frozenset[int]:
    """A hash for each run of words, ignoring case and punctuation. Texts that share one share a passage."""
    words = [word for part in text.casefold().split() if (word := re.sub(r"\W", "", part))]
    return frozenset(hash(tuple(words[i : i + QUOTE_WORDS])) for i in range(len(words) - QUOTE_WORDS + 1))
