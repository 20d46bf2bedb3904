"""Files with a word on each row: Parquet, CSV or TSV with a header, and CoNLL without one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from dravlid.errors import DravlidError

MAX_FILE_BYTES = 1 << 30
_HEADER_LINES = 20  # how far down a title may push the header
_NAMES = {
    "word": ("word", "words", "token", "tokens", "sentence", "text"),
    "label": ("label", "labels", "tag", "tags", "language", "lang", "lid"),
    "post": ("post_id", "sentence_id", "sent_id", "id"),
    "position": ("position",),
}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Row(NamedTuple):
    line: int
    word: str = ""
    label: str = ""
    post: str = ""
    position: str = ""


class Columns(NamedTuple):
    """What to read. A column is a name, a number from 1 in a file with no header, or None to find it."""

    word: str | None = None
    label: str | None = None
    labelled: bool = True


def escape_cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unescape_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise DravlidError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 30} GB")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise DravlidError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8") from error
    if "\0" in text[:100]:
        raise DravlidError(f"{path} is not UTF-8 text; it may be UTF-16. Save it as UTF-8")
    return text


def read_rows(path: Path, columns: Columns) -> tuple[list[Row], bool]:
    """Every row below any header, blank ones too, and whether there was a header."""
    if path.is_dir() or path.suffix.lower() in (".parquet", ".pq"):
        return _parquet_rows(path, columns), True
    lines = read_text(path).rstrip("\n").split("\n")
    for number, line in enumerate(lines[:_HEADER_LINES], 1):
        for separator in ",\t;| ":
            header = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            found = _find_columns(header, columns)
            # Spaces also separate the words of a title, and `word en` is a CoNLL row.
            if found and (separator != " " or (len(header) == 2 and "label" in found)) and (
                "label" in found or path.suffix.lower() in (".csv", ".tsv") or len(header) == 1
            ) and (columns.labelled or number == 1 or path.suffix.lower() in (".csv", ".tsv")):  # fmt: skip
                if len(header) == 1 and re.search("[\t;|]", line):
                    continue
                return _delimited_rows(path, lines, number, separator, len(header), found), True
    return _headless_rows(path, lines, columns), False


def _find_columns(header: Sequence[str], columns: Columns) -> dict[str, int] | None:
    names = [re.sub(r"[\s-]+", "_", name.strip().casefold()) for name in header]
    found: dict[str, int] = {}
    for role, usual in _NAMES.items():
        given = getattr(columns, role, None)
        for name in [re.sub(r"[\s-]+", "_", given.casefold())] if given else usual:
            if name in names and names.index(name) not in found.values():
                found[role] = names.index(name)
                break
    return found if "word" in found and ("label" in found or not columns.labelled) else None


def _no_columns(path: Path, columns: Columns, seen: str) -> DravlidError:
    wanted = f"'{columns.word or 'word'}'" + f" and '{columns.label or 'label'}'" * columns.labelled
    flags = "--word-column" + " and --label-column" * columns.labelled
    return DravlidError(
        f"{path} has no header that names {wanted}; it starts with {seen[:120]!r}. "
        f"Give {flags}: a name, or a number from 1 if there is no header"
    )


def _parquet_rows(path: Path, columns: Columns) -> list[Row]:
    path.stat()  # a plainer error than Arrow's for a missing file
    try:
        table = pq.read_table(path)
        found = _find_columns(table.column_names, columns)
        if found is None:
            raise _no_columns(path, columns, ", ".join(table.column_names))
        words = table.column(found["word"])
        if not all(isinstance(word, str) for word in words.drop_null()[:1].to_pylist()):
            raise DravlidError(f"the word column of {path} holds {words.type}, not text")
        cells = [table.column(index).cast(pa.string()).fill_null("").to_pylist() for index in found.values()]
    except pa.ArrowException as error:
        raise DravlidError(f"cannot read {path} as Parquet: {error}") from error
    return [
        Row(line, **{role: cell.strip() for role, cell in zip(found, row, strict=True)})
        for line, row in enumerate(zip(*cells, strict=True), 1)
    ]


def _delimited_rows(
    path: Path, lines: list[str], header_line: int, separator: str, width: int, found: dict[str, int]
) -> list[Row]:
    body = lines[header_line:]
    # Spreadsheets quote a quotation mark. Where one stands bare, nothing in the file is quoted.
    bare = separator in "\t " and any('"' in line.split(separator) for line in body)
    reader = csv.reader(
        io.StringIO("\n".join(body)),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    rows: list[Row] = []
    line = header_line + 1
    try:
        for cells in reader:
            if width <= 2 and len(cells) == width + 1 and cells[:2] == ["", ""] and (cells[-1] or width == 1):
                cells = [separator, *cells[2:]]  # the separator itself, as a word
            if any(cell.strip() for cell in cells[width:]):
                raise csv.Error(f"it has {len(cells)} cells, but the header has {width}")
            cells += [""] * width
            row = Row(line, **{role: unescape_cell(cells[index].strip()) for role, index in found.items()})
            if "\n" in row.word + row.label:
                raise csv.Error("a quotation mark is not closed")
            if _find_columns(cells[:width], Columns()) != found or "label" not in found:  # a header again
                rows.append(row)
            line = header_line + 1 + reader.line_num
    except csv.Error as error:
        raise DravlidError(f"{path}, line {line}: {error}. Put such a word in quotation marks") from error
    return rows


def _headless_rows(path: Path, lines: list[str], columns: Columns) -> list[Row]:
    word, label = columns.word or "1", columns.label or "2"
    is_csv = path.suffix.lower() == ".csv"
    if not (word.isdecimal() and label.isdecimal() and int(word) * int(label)) or (
        is_csv and not columns.word
    ):
        raise _no_columns(path, columns, lines[0])
    found = {"word": int(word) - 1} | ({"label": int(label) - 1} if columns.labelled else {})
    if is_csv:
        separator = max(",;\t", key=lines[0].count)
        return _delimited_rows(path, lines, 0, separator, lines[0].count(separator) + 1, found)
    tabs = 2 * sum("\t" in line for line in lines) >= sum(bool(line.strip()) for line in lines)
    split = [
        (number, [cell.strip(" ") for cell in re.split("\t" if tabs else "[ \t]+", line.strip(" "))])
        for number, line in enumerate(lines, 1)
        if not re.match(r"-DOCSTART-|# [^\t]*[ =][^\t]+$", line.rstrip())  # CoNLL comments
    ]
    widths = Counter(len(cells) for _, cells in split if any(cells))
    width = max(widths, key=widths.__getitem__, default=0)
    rows = []
    for number, cells in split:
        if not any(cells):
            rows.append(Row(number))
        elif len(cells) > max(found.values()) and (tabs or len(cells) == width):
            rows.append(Row(number, **{role: cells[index].strip() for role, index in found.items()}))
        elif len(cells) == 1 and lines[number - 1][0].isspace():  # a label whose word was blank
            rows.append(Row(number, label=cells[0]))
        else:
            expected = "a word and its label" if columns.labelled else "one word"
            raise DravlidError(f"{path}, line {number}: expected {expected}, not {lines[number - 1][:80]!r}")
    labels = [row.label for row in rows if row.label]
    if len(labels) > 30 and labels.count(labels[0]) == 1:  # a title or header, not a row
        raise _no_columns(path, columns, lines[0])
    return rows
