"""Pseudo-perplexity under a masked language model (Salazar and others, 2020): hide each token in turn."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from dravlid.dialogue.prompts import VARIETIES
from dravlid.errors import DravlidError, needs_extra

WINDOW = 128  # tokens of context; a longer turn is scored in pieces, since the cost grows with its square
BATCH = 32


@lru_cache(maxsize=1)
def load_masked_model(name: str) -> tuple[Any, Any]:
    """The tokenizer and model, from a folder or the Hugging Face hub; once in each process."""
    with needs_extra("dialogue"):
        import torch  # noqa: F401  (transformers would only complain later)
        import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, report = transformers.AutoModelForMaskedLM.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
    except Exception as error:  # each file format and each network fault has an error of its own
        cause = str(error).partition("\n")[0]
        raise DravlidError(f"cannot load the masked language model '{name}': {cause}") from error
    if report["missing_keys"] or tokenizer.mask_token_id is None:  # missing weights would be left random
        raise DravlidError(f"'{name}' is not a masked language model: it cannot predict hidden tokens")
    return tokenizer, model.eval()


def add_surprisal(name: str, conversations: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Score those in native script. Romanised spelling varies too much for the figure to mean anything."""
    for row in conversations:
        if VARIETIES[row["variety"]].writing == "native":
            row["surprisal"], row["tokens"] = surprisal(name, row["turns"])
        yield row


def surprisal(name: str, texts: Iterable[str]) -> tuple[float, int]:
    """The summed negative log probability of the texts' tokens, and their number.

    Pseudo-perplexity is exp(sum / number), for one conversation or pooled over many.
    """
    tokenizer, model = load_masked_model(name)
    import torch

    pieces = tokenizer(
        list(texts),
        truncation=True,
        max_length=min(WINDOW, tokenizer.model_max_length),
        return_overflowing_tokens=True,
        return_special_tokens_mask=True,
    )
    total, count = 0.0, 0
    for ids, special in zip(pieces["input_ids"], pieces["special_tokens_mask"], strict=True):
        positions = [position for position, is_special in enumerate(special) if not is_special]
        for start in range(0, len(positions), BATCH):
            hidden = torch.tensor(positions[start : start + BATCH])
            total += _batch_surprisal(model, torch.tensor(ids), hidden, tokenizer.mask_token_id)
        count += len(positions)
    return total, count


def _batch_surprisal(model: Any, ids: Any, hidden: Any, mask_id: int) -> float:
    import torch

    rows = torch.arange(len(hidden))
    copies = ids.repeat(len(hidden), 1)
    copies[rows, hidden] = mask_id

    def keep_hidden_positions(_module: Any, _inputs: Any, output: Any) -> None:
        # Predicting a multilingual vocabulary at every position would cost more than the encoder does.
        output["last_hidden_state"] = output["last_hidden_state"][rows, hidden].unsqueeze(1)

    with model.base_model.register_forward_hook(keep_hidden_positions), torch.inference_mode():
        logits = model(input_ids=copies).logits[:, 0]
    return float(torch.nn.functional.cross_entropy(logits.float(), ids[hidden], reduction="sum"))
