"""The language varieties, and the prompt templates that describe them."""

from string import Template
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from dravlid.errors import DravlidError
from dravlid.settings import CONF, Strict, read_yaml, validate
from dravlid.text.scripts import SCRIPT_OF_LANGUAGE

_LANGUAGE_NAMES = {
    "ta": "Tamil",
    "te": "Telugu",
    "ml": "Malayalam",
    "kn": "Kannada",
    "tcy": "Tulu",
    "hi": "Hindi",
    "bn": "Bengali",
    "mr": "Marathi",
    "gu": "Gujarati",
}

# For each template: the names it must use, then those it may.
_PLACEHOLDERS = {
    "summary": ("document", ""),
    "turn": ("summary", "speaker listener language script style turn turns"),
    "opening": ("", ""),
    "native": ("", "language script"),
    "roman": ("", "language script"),
    "retry": ("", "problem"),
    "judge": ("dialogue", "language script style"),
}


class Variety(NamedTuple):
    """An Indian language mixed with English, in its own script (`native`) or in Roman letters (`roman`)."""

    language: str
    writing: str

    @property
    def name(self) -> str:
        return f"{self.language}-{self.writing}"


_ALL = [Variety(language, writing) for language in _LANGUAGE_NAMES for writing in ("native", "roman")]
VARIETIES = {variety.name: variety for variety in _ALL}


def find_varieties(names: list[str]) -> list[Variety]:
    """The named varieties, once each."""
    names = list(VARIETIES) if names == ["all"] else [name.lower() for name in names]
    if unknown := [name for name in names if name not in VARIETIES]:
        raise DravlidError(f"unknown variety '{unknown[0]}'; choose 'all' or among {', '.join(VARIETIES)}")
    return [VARIETIES[name] for name in dict.fromkeys(names)]


class Prompts(Strict):
    """The templates, checked before any call is paid for."""

    summary: str
    turn: str
    opening: str = Field(min_length=1)  # servers refuse an empty message
    native: str
    roman: str
    retry: str = Field(min_length=1)
    judge: str
    personas: dict[str, tuple[str, str]] = Field(min_length=1)

    @classmethod
    def load(cls, file: str | None = None) -> Self:
        """The shipped prompts, under any that the user's file replaces."""
        return validate(cls, read_yaml(CONF / "dialogue-prompts.yaml") | (read_yaml(file) if file else {}))

    @model_validator(mode="after")
    def _check_placeholders(self) -> Self:
        for key, (required, optional) in _PLACEHOLDERS.items():
            template = Template(getattr(self, key))
            used = set(template.get_identifiers())
            if not template.is_valid():
                raise ValueError(f"the '{key}' prompt has a stray $; write $$ for a dollar sign")
            if unknown := used - {required, *optional.split()}:
                raise ValueError(f"the '{key}' prompt cannot use ${min(unknown)}")
            if required and required not in used:
                raise ValueError(f"the '{key}' prompt must use ${required}")
        return self

    def fill(self, key: str, variety: Variety | None = None, **values: object) -> str:
        """Fill a template. Values go in as they are: a `$` in a document is not a placeholder."""
        if variety:
            values |= {
                "language": _LANGUAGE_NAMES[variety.language],
                "script": SCRIPT_OF_LANGUAGE[variety.language],
            }
            values["style"] = self.fill(variety.writing, None, **values)
        return Template(getattr(self, key)).substitute(values).strip()
