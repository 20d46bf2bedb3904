"""Follow a text path through a DataFrame, with a row for each element of its arrays."""

from collections.abc import Sequence
from typing import NamedTuple

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from dravlid.errors import DravlidError
from dravlid.io.nesting import parent_name
from dravlid.io.text_path import Step, choose, find, no_such_column


def column(name: str) -> Column:
    """A column by its literal name, whatever dots or backticks that holds."""
    return F.col("`" + name.replace("`", "``") + "`")


class Flat(NamedTuple):
    table: DataFrame
    names: list[str]  # the text's column, then its struct fields if it has any

    @property
    def text(self) -> Column:
        return _at(self.names)


def _at(names: Sequence[str]) -> Column:
    value = column(names[0])
    for name in names[1:]:
        value = value[name]
    return value


def resolve(schema: T.StructType, paths: Sequence[str]) -> list[Step]:
    """The steps to the text, spelled as in `schema`, or an error that says what is there."""
    steps = choose(paths, schema.names)
    if steps is None:
        raise DravlidError(no_such_column(paths, schema.names))
    kind: T.DataType = schema
    for at, (name, each) in enumerate(steps):
        if isinstance(kind, T.ArrayType):
            raise DravlidError(f"'{steps[at - 1].name}' is an array: write {steps[at - 1].name}[].{name}")
        names = kind.names if isinstance(kind, T.StructType) else []
        if not isinstance(kind, T.StructType) or not (spelled := find(name, names)):
            raise DravlidError(no_such_column([name], names))
        steps[at], kind = Step(spelled, each), kind[spelled].dataType
        if each:
            if not isinstance(kind, T.ArrayType):
                raise DravlidError(f"the column '{spelled}' is {kind.typeName()}, not an array")
            kind = kind.elementType
    if not isinstance(kind, T.StringType | T.NullType):
        raise DravlidError(f"the column '{steps[-1].name}' is {kind.simpleString()[:60]}, not text")
    return steps


def flatten(table: DataFrame, steps: Sequence[Step]) -> Flat:
    """An element's fields keep their names. A parent's field of the same name gets `parent_` before it."""
    names: list[str] = []
    for name, each in steps:
        names.append(name)
        if not each:
            continue
        table = table.select("*", F.explode(_at(names)).alias("lid_element"))
        table = _without(table, names)
        kind = table.schema["lid_element"].dataType
        element = F.col("lid_element")
        fields = {n: element[n] for n in kind.names} if isinstance(kind, T.StructType) else {name: element}
        inner, parents = list(fields), table.columns[:-1]
        clashing = [n for n in parents if find(n, inner) and not n.startswith("lid_")]
        renamed = {n: parent_name(n, [*parents, *inner]) for n in clashing}
        table = table.select(
            *(value.alias(n) for n, value in fields.items()),
            *(column(n).alias(renamed.get(n, n)) for n in parents),
        )
        names = [] if isinstance(kind, T.StructType) else [name]
    return Flat(table, names)


def _without(table: DataFrame, names: Sequence[str]) -> DataFrame:
    """Drop a nested field, and any struct that this leaves empty."""
    holder = table.select(_at(names[:-1])).schema[0].dataType if len(names) > 1 else None
    if not isinstance(holder, T.StructType):
        return table.drop(column(names[0]))
    if len(holder) == 1:
        return _without(table, names[:-1])
    return table.withColumn(names[0], column(names[0]).dropFields(".".join(f"`{n}`" for n in names[1:])))
