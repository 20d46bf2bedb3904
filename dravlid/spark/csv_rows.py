"""Records from the lines of a CSV or TSV file. A stray quote costs its own line, not the rows after it."""

import csv
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from dravlid.spark.records import MAX_RECORD_BYTES, Malformed, Unreadable, distinct_names
from dravlid.spark.text_path import choose, no_such_column

_HEAD_LINES = 30  # how far down the header may be


def csv_records(
    lines: Iterator[str], paths: Sequence[str], *, header: bool, usual: str
) -> Iterator[dict[str, str] | Malformed]:
    """`lines` keep their line ends. `usual` is the separator that the file's suffix promises."""
    csv.field_size_limit(MAX_RECORD_BYTES)
    head = list(islice(lines, _HEAD_LINES))
    if not any(line.strip() for line in head):
        head += islice((line for line in lines if line.strip()), _HEAD_LINES)
        if not "".join(head).strip():
            return
    separators = list(dict.fromkeys(usual + ",\t;|"))
    if header:
        row, separator, names = _find_header(head, separators, paths)
        spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
        for line in head[:row]:  # a title is passed over, but a full row may be a post
            if len(names) > 1 and sum(map(bool, _cells(line.strip(), separator))) >= len(names):
                yield Malformed("is above the header", line)
        names = _cells(head[row], separator, spaced)
        head = head[row + 1 :]
    else:
        separator, width = _usual_width(head, separators)
        names, spaced = [f"column_{number + 1}" for number in range(width)], False
        if not choose(paths, names):
            raise Unreadable(no_such_column(paths, names))
    named = max(number + 1 for number, name in enumerate(names) if name.strip())
    names = distinct_names([name.strip() or f"column_{number + 1}" for number, name in enumerate(names)])
    for cells in _rows(chain(head, lines), separator, spaced, named, len(names)):
        if isinstance(cells, Malformed):
            yield cells
        else:
            while len(cells) > named and not cells[-1]:  # a separator at the end of each line
                cells.pop()
            yield dict(zip(names, cells, strict=False))


def _cells(line: str, separator: str, spaced: bool = False) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=spaced), [])


def _find_header(head: list[str], separators: list[str], paths: Sequence[str]) -> tuple[int, str, list[str]]:
    for row, line in enumerate(head):
        for separator in separators:
            names = _cells(line, separator)
            if choose(paths, (name.strip(' "') for name in names)):
                return row, separator, names
    first = next(line for line in head if line.strip())
    names = max((_cells(first, separator) for separator in separators), key=len)
    raise Unreadable(f"{no_such_column(paths, names)}. For a file with no header, add --no-header")


def _usual_width(head: list[str], separators: list[str]) -> tuple[str, int]:
    """The separator that cuts most lines into the same number of cells, and that number."""
    best = (0, separators[0], 1)
    for separator in separators:
        rows = [row for row in csv.reader(head, delimiter=separator) if row]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        if width > 1 and count > max(best[0], len(rows) // 2):
            best = (count, separator, width)
    return best[1:]


def _rows(
    lines: Iterator[str], separator: str, spaced: bool, least: int, most: int
) -> Iterator[list[str] | Malformed]:
    used: list[str] = []  # the lines of the current row
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            used.append(line)
            yield line

    def fits(cells: list[str]) -> bool:
        return least <= len(cells) and not any(cells[most:])

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=spaced):
                if "".join(cells).strip():
                    if not fits(cells):
                        break
                    yield cells
                used.clear()
            else:
                return
        except csv.Error:
            pass
        line = used[0].rstrip("\r\n")
        again.extendleft(reversed(used[1:]))
        used.clear()
        cells = [line] if most == 1 else _loose_cells(line, separator)
        if fits(cells) and (separator == "\t" or line.replace('\\"', "").count('"') % 2 == 0 or most == 1):
            yield cells
        elif line.count('"') % 2:
            yield Malformed("has a quote that is not closed", line)
        else:
            yield Malformed(f"does not have {least} cells", line)


def _loose_cells(line: str, separator: str) -> list[str]:
    """Read a line whose quotes break the rules: escaped as Spark writes them, or just part of the text."""
    if '\\"' in line:
        try:
            return next(csv.reader([line], delimiter=separator, strict=True, escapechar="\\"))
        except csv.Error:
            pass
    try:
        return next(csv.reader([line], delimiter=separator, strict=True))
    except csv.Error:
        return line.split(separator)
