import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seedset.text.sentences import split_sentences
from seedset.text.tokens import split_words, tokenize

texts = st.lists(st.sampled_from([*"aB1.,-'( )\n\r\t\x1c\x85\xa0\u2028é🧪東", "the ", "U.S. ", "\n\n", "e\u0301"])).map(
    "".join
)


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def test_codes_and_punctuated_terms_are_whole():
    words = split_words("Mk.2 and Miller's C++ at AT&T Inc. in the U.S.")
    assert words == ["Mk.2", "and", "Miller", "'s", "C++", "at", "AT&T", "Inc.", "in", "the", "U.S."]


def test_a_wrapped_line_does_not_end_a_sentence():
    assert sentences("Supplier: Norvale\r\nChemicals shipped it. It came.") == [
        "Supplier: Norvale\r\nChemicals shipped it.",
        "It came.",
    ]


def test_headings_and_items_stand_alone():
    assert sentences("# Stock\nWe hold these\n- red wine\n- rum\n\nKenya\nPeru\n") == [
        "# Stock",
        "We hold these",
        "- red wine",
        "- rum",
        "Kenya",
        "Peru",
    ]


@given(texts | st.text())
def test_sentences_hold_all_the_text_in_order(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(st.lists(texts | st.text(), max_size=3))
def test_token_offsets_are_exact(docs):
    tokens = tokenize(docs)
    found = ["" for _ in docs]
    for at in np.flatnonzero(tokens.form):
        word = docs[tokens.text[at]][tokens.start[at] : tokens.end[at]]
        assert word == tokens.forms[tokens.form[at]].lstrip() != ""
        found[tokens.text[at]] += word
    assert found == ["".join(doc.split()) for doc in docs]
