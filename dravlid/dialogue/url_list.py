"""A list of URLs: a text file with one on each line, or a spreadsheet's CSV or TSV with a column of them."""

import csv
import io
import re
from itertools import dropwhile

from dravlid.errors import DravlidError

URL = re.compile(r"https?://\S+", re.IGNORECASE)
_ADDRESS = re.compile(r"\S+\.\S+")  # a URL, or a try at one
_HEADINGS = {"url", "urls", "link", "links"}


def is_url_list(name: str, start: bytes) -> bool:
    """Whether a file that begins so lists URLs, or is a document itself."""
    text = start.decode("utf-8-sig", "replace")
    in_urls = sum(len(line) for line in _lines(text) if _is_url(line))
    return _is_table(name) or 2 * in_urls > len("".join(re.sub("(?m)^#.*", "", text).split()))


def listed_urls(name: str, content: bytes) -> list[str]:
    """The distinct entries below any title or header. One that is no URL stays, to be rejected by name."""
    text = content.decode("utf-8-sig", "replace")
    try:
        entries = _column(name, text) if _is_table(name) else _lines(text)
    except csv.Error as error:
        raise DravlidError(f"cannot read {name} as a table: {error}") from error
    if not any(map(_is_url, entries)):
        raise DravlidError(f"{name} has no http or https URLs, or is not saved as UTF-8")
    return list(dict.fromkeys(entries))


def _is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv"))


def _is_url(text: str) -> bool:
    return bool(URL.fullmatch(text))


def _entries(cells: list[str]) -> list[str]:
    filled = (cell for cell in cells if cell and not cell.startswith("#"))
    return list(dropwhile(lambda cell: not _ADDRESS.fullmatch(cell), filled))


def _lines(text: str) -> list[str]:
    return _entries([line.strip().strip(' \t",;') for line in text.splitlines()])


def _column(name: str, text: str) -> list[str]:
    def split(separator: str) -> list[list[str]]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in reader]

    def fit(rows: list[list[str]]) -> tuple[int, int]:
        """A URL may hold a comma or a semicolon, so go by the header, or else by rows that split alike."""
        if header := next((row for row in rows if _HEADINGS & set(map(str.lower, row))), None):
            return len(header), 0
        widths = {len(row) for row in rows if any(map(_is_url, row))}
        return 0, min(widths) if len(widths) == 1 else 0

    rows = max(map(split, "\t;,"), key=fit)
    places = {at for row in rows for at, cell in enumerate(row) if _is_url(cell)}
    named = {at for row in rows for at, cell in enumerate(row) if cell.lower() in _HEADINGS} & places
    if len(named or places) > 1:
        raise DravlidError(f"{name} has URLs in several columns. Give the one to fetch the header 'url'")
    return [cell for at in named or places for cell in _entries([row[at] for row in rows if at < len(row)])]
