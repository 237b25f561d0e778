import random
from dataclasses import fields

import numpy as np
import pytest

from seedset import Workspace
from seedset.cli.demo import SAMPLE
from seedset.lists import indexing, sampling, tally
from seedset.store import cache

TEXTS = [path.read_text("utf-8") for path in sorted(SAMPLE.glob("*.*"))]


def contents(ws):
    """The index and the retriever, with hashes in place of the sources' ids."""
    grower, hashes = ws.grower(), dict(ws.db.execute("SELECT id, hash FROM sources"))
    found = {
        (type(record), field.name): np.asarray(getattr(record, field.name)).tolist()
        for record in (grower.index, grower.retriever)
        for field in fields(record)
    }
    return found | {(type(grower.index), "source"): [hashes[source] for source in grower.index.source.tolist()]}


@pytest.fixture
def crowded(monkeypatch):
    """Limits that the sample passes, so that terms and mentions leave the index and others enter it."""
    monkeypatch.setattr(indexing, "MAX_TERMS", 400)
    monkeypatch.setattr(sampling, "MAX_MENTIONS", 20)
    monkeypatch.setattr(tally, "_HELD", 500)
    monkeypatch.setattr(cache, "_PART", 10_000)


@pytest.mark.parametrize("seed", range(3))
def test_an_extended_index_equals_one_built_at_once(tmp_path, crowded, seed):
    draw = random.Random(seed)
    texts = [*TEXTS, *(text.replace(". ", ".  ") for text in draw.sample(TEXTS, 3)), "...", "The the the."]
    draw.shuffle(texts)
    with Workspace(tmp_path / "once") as once, Workspace(tmp_path / "steps") as steps:
        once.add(texts)
        while texts:
            steps.add([texts.pop() for _ in range(min(draw.randint(1, 3), len(texts)))])
        assert len(once.grower().index.names) == 400
        assert contents(steps) == contents(once)


def test_only_new_text_is_counted_whole(tmp_path, monkeypatch):
    with Workspace(tmp_path / "ws") as ws:
        ws.add(TEXTS)
        counted, count = [], tally.Tally.of
        monkeypatch.setattr(tally.Tally, "of", lambda segment: counted.append(len(segment.first)) or count(segment))
        ws.add(["Zolpatide is sold by Norvale Chemicals."])
        assert 0 < sum(counted) < 10 and ws.grower().index.find("Norvale Chemicals") is not None


def test_a_removed_text_leaves_no_trace(tmp_path):
    (tmp_path / "secret.txt").write_text("Zolpatide is quietly sold by Norvale Chemicals.")
    with Workspace(tmp_path / "without") as without, Workspace(tmp_path / "ws") as ws:
        without.add(TEXTS[:3])
        ws.add(TEXTS[:2], tmp_path / "secret.txt")
        ws.remove(tmp_path / "secret.txt")
        ws.add(TEXTS[2:3])
        assert contents(ws) == contents(without)
