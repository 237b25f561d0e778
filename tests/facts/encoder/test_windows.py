from hypothesis import given, settings
from hypothesis import strategies as st

from seedset.facts.encoder.windows import windows_of
from seedset.store.sources import Source

PARTS = [
    "Ada Roe left. ",
    "She came back. ",
    "\n\n",
    "\r\n",
    "word " * 90,
    "x" * 1000,
    "A long sentence, " * 30 + "ends. ",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_windows_are_short_exact_and_leave_out_nothing(text):
    covered = set()
    for window in windows_of(Source(1, "", "", "doc", text)):
        assert window.text == text[window.start : window.start + len(window.text)]
        assert len(window.text.strip()) <= 4200
        covered.update(window.start + at for start, end in window.sentences for at in range(start, end))
    assert all(at in covered for at, letter in enumerate(text) if not letter.isspace())


def test_a_window_that_opens_with_a_pronoun_repeats_the_name():
    text = "The river is wide. " * 70 + "Ada Roe came.\n\nShe left. " + "The river is wide. " * 100
    assert windows_of(Source(1, "", "", "doc", text))[1].text.startswith("Ada Roe came.")
