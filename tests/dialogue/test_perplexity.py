import pytest

from dravlid.dialogue.perplexity import load_masked_model, surprisal
from dravlid.errors import DravlidError


def test_surprisal_equals_hiding_one_token_at_a_time(masked_lm):
    text = "இந்த news ரொம்ப interesting ஆக இருக்கு about this project"
    tokenizer, model = load_masked_model(masked_lm)
    ids = tokenizer(text, return_tensors="pt").input_ids
    expected = []
    for position in range(1, ids.shape[1] - 1):
        hidden = ids.clone()
        hidden[0, position] = tokenizer.mask_token_id
        expected.append(-model(hidden).logits[0, position].log_softmax(0)[ids[0, position]].item())
    assert len(expected) > 32
    assert surprisal(masked_lm, [text]) == (pytest.approx(sum(expected), rel=1e-5), len(expected))


def test_every_token_of_a_turn_longer_than_the_window_is_scored(masked_lm):
    assert surprisal(masked_lm, ["a " * 300, "b c"])[1] == 302


def test_a_model_with_no_prediction_head_is_refused(masked_lm, tmp_path):
    tokenizer, model = load_masked_model(masked_lm)
    tokenizer.save_pretrained(tmp_path)
    model.base_model.save_pretrained(tmp_path)
    with pytest.raises(DravlidError, match="not a masked language model"):
        load_masked_model(str(tmp_path))
