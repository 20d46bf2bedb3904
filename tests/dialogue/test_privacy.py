import pytest
from hypothesis import given
from hypothesis import strategies as st

from dravlid.dialogue.privacy import mask, mask_name, passages


@pytest.mark.parametrize(
    "number",
    [
        "9876543210",
        "98765 43210",
        "+91-98765-43210",
        "+91 (44) 2834 5678",
        "(044) 2834 5678",
        "044-28345678",
        "98400-12300",
        "2834 5678",
        "1800 425 1234",
        "987.654.3210",
        "9 8 7 6 5 4 3 2 1 0",
        "९८७६५ ४३२१०",
        "௯௮௭௬௫௪௩௨௧௦",
    ],
)
def test_phone_numbers_are_masked(number):
    assert mask(f"call {number}, okay?") == "call [phone], okay?"


def test_a_phone_number_is_masked_beside_a_date_or_a_word():
    assert mask("2024-01-15 9876543210ku") == "2024-01-15 [phone]ku"


@pytest.mark.parametrize("address", ["a.b+c@example.co.in", "o'neil@example.com", "ravi_99@mail.example"])
def test_email_addresses_are_masked(address):
    assert mask(f"mail {address}.") == "mail [email]."


@pytest.mark.parametrize(
    "text",
    [
        "Rs 13,28,604",
        "2023-2024",
        "in 2019 2020 2021",
        "15.08.1947",
        "2024-01-15",
        "3.14159265",
        "25000000",
        "from 10.30 - 11.45 am",
        "Rs 1500-2000 or 15000–20000",
        "@ravi",
    ],
)
def test_figures_and_dates_are_kept(text):
    assert mask(text) == text


@given(st.text("0123456789 +-.()a@"))
def test_no_run_of_ten_digits_survives(text):
    assert not any(len(part) >= 10 for part in "".join(c if c.isdigit() else " " for c in mask(text)).split())


@pytest.mark.parametrize(
    ("name", "masked"),
    [
        ("Chat with +91 98765 43210.txt", "Chat with [phone].txt"),
        ("calls/ravi_9876543210.txt", "calls/ravi_[phone].txt"),
        ("mail/ravi@example.com/1.txt", "mail/[email]/1.txt"),
        ("http://me:pw@a.example/?to=ravi%40example.com", "http://a.example/?to=[email]"),
        (
            "http://a.example/?id=7&api_key=abc&Signature=x",
            "http://a.example/?id=7&api_key=[secret]&Signature=[secret]",
        ),
        ("http://a.example/@ravi/1705312345-a9876543210.html", None),
    ],
)
def test_a_sources_name_loses_contacts_and_secrets_but_not_ids(name, masked):
    assert mask_name(name) == (masked or name)


def test_a_passage_is_twelve_words_in_any_case_or_punctuation():
    source = passages("One two three four five six seven eight nine ten eleven twelve thirteen.")
    assert source & passages("he said: TWO, three four five six seven eight nine ten eleven twelve thirteen!")
    assert not source & passages("he said three four five six seven eight nine ten eleven twelve thirteen")
