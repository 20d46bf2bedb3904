"""One typed settings object for each command. Every option is both a flag and a key in `--config`."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from dravlid.errors import DravlidError

_PACKAGE = Path(__file__).parent
# A wheel carries conf/ inside the package; a checkout has it beside.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
_YAML_NULLS = ("", "~", "null")  # a setting left so keeps its default


def _split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


_COMMAS = BeforeValidator(_split_commas)
CommaList = Annotated[list[str], _COMMAS]


class Strict(BaseModel):
    """Settings that refuse unknown keys. A field with no description has no flag: it is for files only."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    positional: ClassVar[str | None] = None  # a list field that is given without a flag


class ModelSettings(Strict):
    """The options of every command that scores text."""

    model: str = Field("bundled", description="a model folder, or 'bundled'")
    languages: CommaList | None = Field(None, description="the languages to choose among, such as ta,hi")
    min_confidence: float = Field(0.0, ge=0, le=1, description="below this, a label becomes 'uncertain'")


def read_yaml(path: str | Path) -> dict[str, Any]:
    """Read a YAML mapping. A `conf/...` path that does not exist here is looked up in the package."""
    import yaml  # most runs read no file, and start-up time counts

    class Loader(yaml.BaseLoader):
        """Keeps every scalar as text, so that a label `NO` or a column `007` survives."""

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            mapping = super().construct_mapping(node, deep)
            for key, value in node.value:  # PyYAML lets a later line silently win
                if self.construct_object(value) != mapping[key.value]:
                    raise DravlidError(f"{path}, line {key.start_mark.line + 1}: '{key.value}' is set twice")
            return mapping

    def content() -> bytes:
        if "://" in str(path):
            from dravlid.io import store

            return store.read(store.resolve(str(path)))
        own = Path(path)
        shipped = CONF.joinpath(*own.parts[1:])
        return (
            shipped if not own.exists() and own.parts[:1] == ("conf",) and shipped.is_file() else own
        ).read_bytes()

    try:
        values = yaml.load(content(), Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise DravlidError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(values, dict | None):
        raise DravlidError(f"{path} must hold 'key: value' lines")
    return values or {}


def check_not_input(output: Path | None, source: Path) -> None:
    if output and output.exists() and output.samefile(source):
        raise DravlidError(f"{output} is the input, and would be lost. Choose another output")


def validate[S: Strict](cls: type[S], values: dict[str, Any]) -> S:
    """Build settings, turning each problem into a plain sentence."""
    try:
        return cls.model_validate(values)
    except ValidationError as error:
        problems = []
        for item in error.errors():
            # A recipe's family is a step in pydantic's path, but not in the user's file.
            name = re.sub(r"^recipe\.(linear|neural)\b", "recipe", ".".join(map(str, item["loc"])))
            message = item["msg"].removeprefix("Value error, ")
            if item["type"] == "extra_forbidden":
                problems.append(f"unknown setting '{name}'")
            elif item["type"] == "missing":
                problems.append(f"--{name.replace('_', '-')} is required")
            else:
                problems.append(f"{name}: {message}" if name else message)
        raise DravlidError("; ".join(problems)) from error


def parse[S: Strict](cls: type[S], args: Sequence[str], *, prog: str) -> S:
    """Read settings from flags, over those of any `--config` file."""
    parser = argparse.ArgumentParser(
        prog=prog, description=cls.__doc__, argument_default=argparse.SUPPRESS, allow_abbrev=False
    )
    required = parser.add_argument_group("required, as flags or in --config")
    for name, field in cls.model_fields.items():
        if field.description is None:
            continue
        flag, text = "--" + (field.alias or name).replace("_", "-"), field.description.replace("%", "%%")
        if name == cls.positional:
            parser.add_argument(name, nargs="*", help=text)
        elif field.annotation is bool:
            action: Any = argparse.BooleanOptionalAction if field.default else "store_true"
            parser.add_argument(flag, action=action, help=text)
        else:
            # A list that is not split at commas takes its flag once for each item.
            repeats = get_origin(field.annotation) is list and _COMMAS not in field.metadata
            if field.default and not field.is_required():
                text += f" (default: {field.default})"
            group = required if field.is_required() else parser
            group.add_argument(flag, action="append" if repeats else "store", help=text)
    holds = "these settings, and a training recipe" if "recipe" in cls.model_fields else "these settings"
    parser.add_argument("--config", metavar="FILE", help=f"a YAML file of {holds}; flags override it")
    flags = vars(parser.parse_args(args))
    from_file = read_yaml(flags.pop("config")) if "config" in flags else {}
    given = {key.replace("-", "_"): value for key, value in from_file.items() if value not in _YAML_NULLS}
    return validate(cls, given | flags)
