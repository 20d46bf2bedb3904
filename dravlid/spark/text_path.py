"""Where the text is in a record: a column, or a nested path such as `comments[].text`."""

from collections.abc import Iterable
from typing import NamedTuple


class Step(NamedTuple):
    name: str
    each: bool  # an array, with a row for each element


def find(name: str, names: Iterable[str]) -> str | None:
    """The spelling of `name` among `names`, in any letter case."""
    names = list(names)
    return name if name in names else next((n for n in names if n.lower() == name.lower()), None)


def steps_of(path: str) -> list[Step]:
    return [Step(part.removesuffix("[]"), part.endswith("[]")) for part in path.split(".")]


def choose(paths: Iterable[str], names: Iterable[str]) -> list[Step] | None:
    """The first of `paths` that starts at one of `names`. A column really called `a.b` is not nested."""
    names = list(names)
    for path in paths:
        for steps in ([Step(path, False)], steps_of(path)):
            if find(steps[0].name, names):
                return steps
    return None


def no_such_column(paths: Iterable[str], names: Iterable[str]) -> str:
    wanted, names = " or ".join(f"'{path}'" for path in paths), list(names)
    listed = ", ".join(name[:40] for name in names[:12]) + (", ..." if len(names) > 12 else "")
    return f"no column {wanted} (found: {listed or 'none'}); name it with --text-column or --word-column"
