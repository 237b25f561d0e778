import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seedset.lists.segments import Segment, analyse

PIECES = [
    "Ada Roe",
    " met ",
    "the Dredging Board (DB)",
    ", ",
    " and ",
    "heat pumps",
    ". ",
    "\n",
    "🧪",
    "-",
    "(",
    '"',
    "1998",
]
texts = st.lists(st.sampled_from(PIECES)).map("".join) | st.text()


def contents(segment):
    spelled = np.c_[segment.keys, segment.spellings][segment.spelling]
    columns = (
        segment.text,
        segment.first,
        segment.start,
        segment.length,
        segment.kind,
        segment.series,
        segment.long_form,
    )
    return [segment.words[token] for token in segment.tokens], spelled.tolist(), np.array(columns).tolist()


@given(texts, texts, texts)
def test_a_texts_analysis_does_not_depend_on_its_shard(before, text, after):
    shard = Segment.from_bytes(analyse({"a": before, "b": text, "c": after}).to_bytes())
    assert contents(shard.only({"b"})) == contents(analyse({"b": text}))
