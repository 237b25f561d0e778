import subprocess
import sys

import pytest

from seedset import Workspace
from seedset.cli.demo import SAMPLE

SEEDS = ["aspirin", "ibuprofen", "penicillin"]


@pytest.fixture
def ws(tmp_path):
    with Workspace(tmp_path / "ws") as ws:
        ws.add(SAMPLE)
        yield ws


def test_the_same_request_again_loads_nothing_heavy(ws):
    first = ws.grow("drug", SEEDS, top=5)
    assert ws.grow("drug", top=5) == first
    program = (
        f"import seedset, sys; found = seedset.Workspace(sys.argv[1]).grow('drug', {SEEDS}, top=5);"
        "print([row.term for row in found], {'numpy', 'torch'} & {*sys.modules})"
    )
    said = subprocess.run([sys.executable, "-c", program, ws.path], capture_output=True, text=True, check=True).stdout
    assert said == f"{[row.term for row in first]} set()\n"


def test_any_change_is_seen(ws):
    def renamed(found):
        ws.add([{"id": "!first", "text": ws.document(found[0].evidence[0].doc).text}])

    for change in (
        lambda found: ws.reject("drug", found[0].term),
        lambda found: ws.reject("drug", patterns=found[0].patterns),
        lambda found: ws.merge(found[0].term, found[1].term),
        lambda found: ws.add([f"Take aspirin, {found[2].term} or ibuprofen."]),
        renamed,
    ):
        change(before := ws.grow("drug", SEEDS, top=5))
        assert before != ws.grow("drug", SEEDS, top=5) == ws.grow("drug", SEEDS, top=5, keep=False)
    assert len(ws.grow("drug", SEEDS, top=6)) == 6


def test_a_warning_is_given_each_time(ws, caplog):
    for _ in range(2):
        caplog.clear()
        ws.grow("drug", [*SEEDS, "zolpatide"], top=5)
        assert "'zolpatide' does not occur" in caplog.text
