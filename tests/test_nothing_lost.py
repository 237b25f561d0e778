"""Kills, a full disk, commands that overlap, and order. benchmarks/kills.py strikes many more times."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from seedset import SeedsetError, Workspace, ingest
from seedset.cli.demo import SAMPLE
from seedset.store import documents
from seedset.store.database import Database

FILES = sorted(SAMPLE.iterdir())[:6]

# Runs `add` in small shards, and signals itself before a given SQL statement.
STRUCK = """
import os, signal, sys
from itertools import count
from seedset import cli, ingest
from seedset.store.database import Database

ingest.SHARD_CHARACTERS = 1500
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
moment, how, statements, execute = int(sys.argv.pop(1)), int(sys.argv.pop(1)), count(), Database.execute

def struck(*arguments):
    if next(statements) == moment:
        os.kill(os.getpid(), how)
    return execute(*arguments)

Database.execute = struck
cli.main()
"""


def contents(path):
    with Workspace(path) as ws:
        assert ws.db.execute("PRAGMA integrity_check") == [("ok",)] and not ws.db.execute("PRAGMA foreign_key_check")
        ws.db.execute("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
        graph = ws.graph()
        return ws.status(), ws.search("the"), graph.entities, graph.patterns, graph.links.toarray().tolist()


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    """A workspace, its folder since edited, and what adding the folder again should give."""
    folder = tmp_path_factory.mktemp("change")
    (docs := folder / "docs").mkdir()
    for file in FILES[:3]:
        shutil.copy(file, docs)
    with Workspace(folder / "before.seedset") as ws:
        ws.add(docs)
    (docs / FILES[0].name).unlink()
    (docs / FILES[1].name).write_text("It was rewritten in the spring.")
    (docs / "empty.txt").touch()
    for file in FILES[3:]:
        shutil.copy(file, docs)
    with Workspace(folder / "whole.seedset") as ws:
        ws.add(docs)
    return folder / "before.seedset", docs, contents(folder / "whole.seedset")


@pytest.mark.parametrize("seed", range(6))
def test_add_resumes_after_a_kill_or_ctrl_c(change, tmp_path, seed):
    before, docs, expected = change
    path, how = tmp_path / "test.seedset", signal.SIGKILL if seed % 3 else signal.SIGINT
    if seed % 2:
        shutil.copy(before, path)
    moment = random.Random(seed).randrange(15 * seed, 15 * seed + 15)
    command = [sys.executable, "-c", STRUCK, moment, int(how), "add", docs, "--workers", 1, "-w", path]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode != 0 and "Traceback" not in done.stderr
    with Workspace(path) as ws:
        assert not documents.stale_segments(ws.db)
        ws.add(docs)
    assert contents(path) == expected


def test_add_resumes_after_a_full_disk(change, tmp_path):
    before, docs, expected = change
    path = shutil.copy(before, tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "seedset", "add", docs, "-w", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1 and "free space" in done.stderr and "Traceback" not in done.stderr
    with Workspace(path) as ws:
        ws.db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(SeedsetError, match="full disk"):
            ws.add([str(number) * 20_000 for number in range(50)])
    with Workspace(path) as ws:
        ws.add(docs)
    assert contents(path) == expected


def test_extract_resumes_after_a_full_disk(workspace_of):
    texts = [file.read_text("utf-8") for file in FILES]
    ws = workspace_of(*texts)
    ws.db.execute("VACUUM")
    ws.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(SeedsetError, match="full disk"):
        ws.extract()
    ws.close()
    assert ws.extract() == workspace_of(*texts).extract()


def test_reading_works_during_add_and_a_second_add_waits(workspace_of, monkeypatch, seedset_command, tmp_path):
    ws = workspace_of("We sell oak.")
    (tmp_path / "b.txt").write_text("We sell elm.")
    writing, finish, put_entries = threading.Event(), threading.Event(), documents.put_entries

    def slowly(*arguments):
        put_entries(*arguments)
        writing.set()
        finish.wait(60)

    monkeypatch.setattr(documents, "put_entries", slowly)
    with closing(Database(ws.path)) as db:
        first = threading.Thread(target=ingest.add, args=(db, ingest.gather([["We sell pine."]])))
        first.start()
        assert writing.wait(60)
        assert json.loads(seedset_command("status", "--json", "-w", ws.path).stdout)["documents"] == 1
        command = [sys.executable, "-m", "seedset", "add", tmp_path / "b.txt", "-w", ws.path]
        with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as second:
            said = second.stderr.readline()
            finish.set()
        first.join()
    assert "Waiting for it to end" in said and second.returncode == 0
    assert len(ws.search("sell")) == 3


def test_the_hash_seed_and_the_order_of_files_and_seeds_change_nothing(tmp_path):
    script = """if True:
        import sys, seedset
        step, out = int(sys.argv[1]), sys.argv[2]
        with seedset.Workspace(out + ".seedset") as ws:
            for file in sys.argv[3:][::step]:
                ws.add(file)
            ws.grow("person", ["Ada Lovelace", "Alan Turing"][::step], top=20)
            ws.extract()
            ws.export("jsonl", out)
    """
    for seed, step in (("1", "1"), ("2", "-1")):
        command = [sys.executable, "-c", script, step, tmp_path / seed, *FILES[:3]]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes() != b""
