import bz2
import gzip
import json
import lzma
import shutil

import pytest

from seedset import SeedsetError, Workspace, ingest
from seedset.cli.demo import SAMPLE
from seedset.store import sources


@pytest.fixture
def ws(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    with Workspace(tmp_path / "test.seedset") as workspace:
        yield workspace


@pytest.fixture
def docs(tmp_path, ws):
    return tmp_path / "docs"


def jsonl(**texts):
    return "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())


def test_every_format_and_compression_is_read(ws, docs):
    for name, opener in (("gz", gzip.open), ("bz2", bz2.open), ("xz", lzma.open)):
        with opener(docs / f"part.jsonl.{name}", "wt") as file:
            file.write(jsonl(**{name: f"Packed with {name}."}))
    (docs / "note.TXT").write_bytes("Måløy is a town.\r\nIt has a harbour.".encode("utf-16"))
    (docs / "page.md").write_text("# Title\n\nText.")
    assert ws.add("docs").new == 5
    assert sources.named(ws.db, "docs/note.TXT").text == "Måløy is a town.\r\nIt has a harbour."
    assert sources.named(ws.db, "xz").text == "Packed with xz."


def test_adding_again_replaces_only_what_changed(ws, docs):
    (docs / "a.jsonl").write_text(jsonl(a="We sell oak, pine and birch.", b="We sell teak.", c="We sell elm."))
    ws.add(docs)
    assert "birch" in [row.term for row in ws.grow("wood", ["oak"], negatives=["teak"], top=5)]
    (docs / "a.jsonl").write_text(jsonl(a="We sell oak, pine and cedar.", b="We sell teak."))
    assert ws.add(docs) == ingest.Added(new=0, replaced=1, unchanged=1, removed=1, skipped={})
    found = {row.term for row in ws.grow("wood", top=5)}
    assert "cedar" in found and not found & {"birch", "elm", "teak"}
    assert sources.containing(ws.db, "birch") == []


def test_copies_count_as_one_source(ws, docs):
    for number in range(20):
        (docs / f"{number}.txt").write_text("We sell oak and pine." + "\n" * (number % 3))
    ws.add(docs)
    (pine,) = ws.grow("wood", ["oak"], top=1)
    assert (pine.term, pine.count, pine.sources, len(pine.evidence)) == ("pine", 1, 1, 1)
    assert (ws.status().documents, ws.status().sources) == (20, 1)


def test_texts_that_share_an_id_are_all_kept(ws, docs):
    (docs / "a.jsonl").write_text(jsonl(d1="First text.") + jsonl(d1="Second text."))
    (docs / "b.jsonl").write_text(jsonl(d1="Third text."))
    assert ws.add(docs).new == ws.status().sources == 3
    assert ws.add(docs).unchanged == 3
    assert sources.named(ws.db, "d1").text == "First text."


def test_what_cannot_be_read_is_listed_and_loses_nothing(ws, docs, caplog):
    (docs / "a.jsonl").write_text(jsonl(a="One.", b="Two."))
    ws.add(docs)
    (docs / "a.jsonl").write_text(jsonl(a="One.") + '{"id": "b", "text": "Tw\n\n[1]\n{"id": "c"}\n')
    (docs / "empty.txt").touch()
    (docs / "cut.txt.gz").write_bytes(gzip.compress(b"Some text. " * 50)[:20])
    (docs / "none.txt").write_text("... !")
    added = ws.add(docs)
    assert set(added.skipped) == {
        "not valid JSON",
        "not a JSON object",
        'no "text" field',
        "no text",
        "damaged compressed file",
    }
    assert "a.jsonl, line 2: not valid JSON" in caplog.text
    assert len(ws.status().skipped) == 5
    assert sources.named(ws.db, "b").text == "Two."


def test_a_missing_path_or_workspace_is_explained_and_makes_no_file(ws, docs):
    with pytest.raises(SeedsetError, match="no file or folder 'nowhere'"):
        ws.add("nowhere")
    with pytest.raises(SeedsetError, match="seedset add"):
        ws.grow("drug", ["aspirin"])
    assert not ws.path.exists()
    ws.add(docs)
    with pytest.raises(SeedsetError, match="has no documents"):
        ws.grow("drug", ["aspirin"])


def test_shards_workers_and_order_change_nothing(sample, ws, docs, monkeypatch):
    shutil.copytree(SAMPLE, docs, dirs_exist_ok=True)
    monkeypatch.chdir(docs)
    monkeypatch.setattr(ingest, "SHARD_CHARACTERS", 1500)
    files = sorted(path.name for path in docs.iterdir())
    ws.add(*files[7:], workers=2)
    ws.add(*files[:7], workers=1)
    assert ws.grow("metal", ["copper", "tin"], top=30) == sample.grow("metal", ["copper", "tin"], top=30)
