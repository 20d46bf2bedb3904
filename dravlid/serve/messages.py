"""The bodies of requests and responses, and their limits."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_BODY_BYTES = 2_000_000
MAX_POSTS = 10_000


class TagRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    posts: list[str] = Field(max_length=MAX_POSTS, fail_fast=True, examples=[["Semma trailer bro"]])
    languages: list[Annotated[str, Field(max_length=100)]] | None = Field(
        default=None,
        max_length=100,
        fail_fast=True,
        description="The languages to choose among; by default, the server's",
    )
    min_confidence: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="Below this, a label becomes 'uncertain'; by default, the server's",
    )


class TaggedToken(BaseModel):
    text: str
    start: int = Field(description="In Unicode code points of the post")
    end: int
    label: str
    confidence: float
    review: bool = Field(description="The model is unsure, so a person should check this label")


class TaggedPost(BaseModel):
    language: str | None = Field(description="Null if the post has no words")
    cmi: float = Field(description="The code-mixing index, from 0 to 100")
    tokens: list[TaggedToken]


class TagResponse(BaseModel):
    posts: list[TaggedPost]


class Refusal(BaseModel):
    detail: str = Field(description="The cause")


class ModelInformation(BaseModel):
    id: str = Field(description="The name and checksum, as in the lid_model column")
    family: str
    labels: list[str]
    languages: list[str]
    dravlid: str = Field(description="The server's version")
