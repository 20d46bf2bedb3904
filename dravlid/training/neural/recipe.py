"""The settings of a character-embedding model."""

from typing import Literal

from pydantic import Field

from dravlid.settings import Strict


class NeuralRecipe(Strict):
    """The defaults are those of the character-embedding paper, where it gives one."""

    family: Literal["neural"] = "neural"

    encoder: Literal["cnn", "bilstm"] = "cnn"
    context: bool = False  # adds a BiLSTM over the words of the post, and a CRF
    ngrams: bool = False  # adds a learned score for each hashed character n-gram
    embedding_size: int = Field(50, ge=1, le=1024)
    hidden_size: int = Field(64, ge=1, le=1024)  # filters of each width, or LSTM units in each direction

    skip_slipped: bool = True  # leaves out sentences whose labels have slipped by a row
    batch_words: int = Field(64, ge=1)
    learning_rate: float = Field(0.001, gt=0, le=1)
    decay_after: int = Field(5, ge=0)  # epochs at the full rate
    decay: float = Field(0.9, gt=0, le=1)  # then the rate is multiplied by this, each epoch
    dropout: float = Field(0.3, ge=0, lt=1)
    balance: float = Field(0.0, ge=0, le=1)  # 0 follows the labels' frequencies; 1 treats them as equal
    max_epochs: int = Field(40, ge=1)
    patience: int = Field(3, ge=1)  # epochs with no gain in validation macro F1
    holdout: float = Field(0.1, gt=0, lt=1)  # the share of posts to validate on, with no validation file
    seed: int = Field(0, ge=0, lt=2**32)
