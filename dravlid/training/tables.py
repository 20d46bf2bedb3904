"""Files with a word on each row: Parquet, CSV or TSV with a header, and CoNLL without one."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from dravlid.errors import DravlidError
from dravlid.training.columns import Columns
from dravlid.training.labels import label_key

MAX_FILE_BYTES = 1 << 30
_HEADER_LINES = 20  # how far down a title may push the header
_FEWEST_TO_JUDGE = 30  # rows, before a label that only the first has is taken for a header
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Row(NamedTuple):
    line: int
    word: str = ""
    label: str = ""
    post: str = ""
    position: str = ""
    id: str = ""
    blank: bool = False  # an empty line, as against a row of empty cells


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
    if text.count("\0", 0, 16) > 3:
        raise DravlidError(f"{path} is not UTF-8 text; it may be UTF-16. Save it as UTF-8")
    return text


def is_parquet(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".parquet", ".pq")


def read_parquet(path: Path) -> pa.Table:
    path.stat()  # a plainer error than Arrow's for a missing file
    try:
        return pq.read_table(path)
    except (pa.ArrowException, OSError) as error:
        raise DravlidError(f"cannot read {path} as Parquet: {error}") from error


def read_rows(path: Path, columns: Columns) -> tuple[list[Row], bool]:
    """Every row below any header, blank ones too, and whether the file is a table rather than CoNLL."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise DravlidError(f"{path} is a workbook. Save its sheet as CSV UTF-8")
    if is_parquet(path):
        rows, is_table = _parquet_rows(path, columns), True
    else:
        rows, is_table = _text_rows(path, columns)
    phrases = [row for row in rows if " " in row.word]
    if 2 * len(phrases) > sum(bool(row.word) for row in rows):
        raise DravlidError(
            f"{path} needs one word on each row, but line {phrases[0].line} has {phrases[0].word[:60]!r}. "
            "If the wrong column was read, give --word-column"
        )
    return rows, is_table


def _parquet_rows(path: Path, columns: Columns) -> list[Row]:
    table = read_parquet(path)
    found = columns.in_header(table.column_names, is_header=True)
    if found is None:
        raise columns.not_found(path, ", ".join(table.column_names))
    words, cells = table.column(found["word"]), {}
    for role, index in found.items():
        try:
            if role == "word" and not all(isinstance(w, str) for w in words.drop_null()[:1].to_pylist()):
                raise DravlidError(f"the word column of {path} holds {words.type}, not text")
            cells[role] = table.column(index).cast(pa.string()).fill_null("").to_pylist()
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise DravlidError(f"the {role} column of {path} is not UTF-8 text: {error}") from error
    return [
        Row(line, **{role: cell.strip() for role, cell in zip(cells, row, strict=True)})
        for line, row in enumerate(zip(*cells.values(), strict=True), 1)
    ]


def _text_rows(path: Path, columns: Columns) -> tuple[list[Row], bool]:
    lines = read_text(path).rstrip("\n").split("\n")
    if not any(map(str.strip, lines)):
        return [], False
    for number in range(1, min(len(lines), _HEADER_LINES) + 1):
        if header := _header(path, lines, number, columns):
            return _delimited_rows(path, lines, number, *header, columns.labelled), True
    found, is_csv = columns.without_header(), path.suffix.lower() == ".csv"
    if found is None or (is_csv and not columns.word):
        raise columns.not_found(path, lines[0])
    first = next(line for line in lines if line.strip())
    if is_csv or re.fullmatch(r'".*"\t".*"', first):  # CoNLL quotes nothing, but an export may quote all
        separator = max(",;\t", key=first.count) if is_csv else "\t"
        width = max(first.count(separator), *found.values()) + 1
        rows = _delimited_rows(path, lines, 0, separator, width, found, columns.labelled)
    else:
        rows = _conll_rows(path, lines, found)
    labelled = [row for row in rows if row.label]
    if len(labelled) > _FEWEST_TO_JUDGE and all(
        label_key(row.label) != label_key(labelled[0].label) for row in labelled[1:]
    ):
        raise DravlidError(
            f"{path}, line {labelled[0].line}: no other row has the label {labelled[0].label[:60]!r}, "
            "so this looks like a header. Give its names with --word-column and --label-column. "
            "If it is a word, add a header above it"
        )
    return rows, is_csv


def _header(
    path: Path, lines: list[str], number: int, columns: Columns
) -> tuple[str, int, dict[str, int]] | None:
    """The separator, the number of columns and each role's index, if this line is the header."""
    line, named_table = lines[number - 1][:10_000], path.suffix.lower() in (".csv", ".tsv")
    for separator in ",\t;| ":
        names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        if (found := columns.in_header(names)) is None:
            continue
        if separator == " ":  # spaces also separate the words of a title, and `word en` is a CoNLL row
            plausible = len(names) == 2 and "label" in found
        elif len(names) == 1:  # `text` below another word is a word
            below_title = named_table and not re.fullmatch(r'[^\s,;"]+', lines[number - 2].strip())
            plausible = (number == 1 or below_title) and not re.search("[\t;|]", line)
        else:
            plausible = "label" in found or (named_table and (separator != "\t" or _is_top(lines, number)))
        if plausible:
            return separator, len(names), found
    return None


def _is_top(lines: list[str], number: int) -> bool:
    """Whether no row of two filled cells stands above this line."""
    return not any(re.match(r"[^\t]+\t[^\t]", line) for line in lines[: number - 1])


def _delimited_rows(
    path: Path,
    lines: list[str],
    header_line: int,
    separator: str,
    width: int,
    found: dict[str, int],
    unescape: bool,
) -> list[Row]:
    body = (_requoted(line, separator, width, found["word"]) + "\n" for line in lines[header_line:])
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    header = lines[header_line - 1] if header_line and width > 1 else None
    rows: list[Row] = []
    line = header_line + 1
    try:
        for cells in reader:
            if width <= 2 and len(cells) == width + 1 and cells[:2] == ["", ""] and (cells[-1] or width == 1):
                cells = [separator, *cells[2:]]  # the separator itself, as a word
            if any(cell.strip() for cell in cells[width:]):
                raise csv.Error(f"it has {len(cells)} cells, not {width}. Put such a word in quotation marks")
            values = {role: cells[at].strip() if at < len(cells) else "" for role, at in found.items()}
            if "\n" in values["word"] + values.get("label", ""):
                raise csv.Error("a cell holds a line break, or its quotation mark is not closed")
            if unescape:
                values["word"] = unescape_cell(values["word"])
            if lines[line - 1].lstrip("\ufeff") != header:  # files joined end to end repeat it
                rows.append(Row(line, **values, blank=not lines[line - 1].strip(" ")))
            line = header_line + 1 + reader.line_num
    except csv.Error as error:
        raise DravlidError(f"{path}, line {line}: {error}") from error
    return rows


def _requoted(line: str, separator: str, width: int, word: int) -> str:
    """Spreadsheets quote a word that holds a quotation mark. Do so where a script has not."""
    if '"' not in line or len(cells := line.split(separator)) != width or '"' not in cells[word]:
        return line
    try:
        next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
    return line


def _conll_rows(path: Path, lines: list[str], found: dict[str, int]) -> list[Row]:
    tabs = 2 * sum("\t" in line for line in lines) >= sum(bool(line.strip()) for line in lines)
    split = [
        (number, [cell.strip() for cell in re.split("\t" if tabs else "[ \t]+", line.strip(" "))])
        for number, line in enumerate(lines, 1)
        if not line.startswith("-DOCSTART-")
    ]
    widths = Counter(len(cells) for _, cells in split if any(cells))
    width = max(widths, key=widths.__getitem__, default=0)
    rows = []
    for number, cells in split:
        line, fits = lines[number - 1], len(cells) > max(found.values()) and (tabs or len(cells) == width)
        if line.startswith("# ") and "\t" not in line and (not fits or tabs or "=" in line):
            continue  # a comment, not the word `#`
        if not any(cells):
            rows.append(Row(number, blank=True))
        elif fits:
            rows.append(Row(number, **{role: cells[at] for role, at in found.items()}, blank=False))
        elif len(cells) == 1 and line[0].isspace():  # a label whose word was blank
            rows.append(Row(number, label=cells[0]))
        else:
            expected = "a word and its label" if "label" in found else "one word"
            raise DravlidError(f"{path}, line {number}: expected {expected}, not {line[:80]!r}")
    return rows
