import bz2
import gzip
import json
import lzma
import os
import shutil

import pandas
import pytest

from seedset import Evidence, SeedsetError, Workspace, ingest
from seedset.cli.demo import SAMPLE
from seedset.readers import parsers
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
    assert ws.search("birch") == []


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


def names(ws):
    return sorted(sources.names_like(ws.db, "", 100))


def test_a_deleted_file_takes_its_terms_and_leaves_decisions(ws, docs):
    (docs / "sub").mkdir()
    for name, text in {"a.txt": "We sell oak and pine.", "sub/b.txt": "We sell oak and teak.", "c.bin": "x"}.items():
        (docs / name).write_text(text)
    ws.add("docs")
    assert {"pine", "teak"} <= {row.term for row in ws.grow("wood", ["oak"], negatives=["sell"], top=5)}
    (docs / "sub/b.txt").unlink()
    (docs / "c.bin").unlink()
    (docs / "a.txt").unlink()
    (docs / "moved.txt").write_text("Prices. We sell oak and pine.")
    assert ws.add("docs") == ingest.Added(new=1, replaced=0, unchanged=0, removed=2, skipped={})
    (pine,) = ws.members("wood")
    assert (pine.rank, pine.mentions[0]) == (1, Evidence("docs/moved.txt", 24, 28, "pine"))
    assert ws.lists()[0].seeds == ("oak",) and not ws.status().skipped


def test_a_folder_that_is_missing_or_unmounted_drops_nothing(ws, docs, tmp_path, monkeypatch, caplog):
    for folder in (docs / "usb", tmp_path / "nas"):
        folder.mkdir()
        (folder / "a.jsonl").write_text(jsonl(**{folder.name: f"On {folder.name}."}))
    (docs / "link").symlink_to(tmp_path / "nas")
    (docs / "loop").symlink_to(tmp_path)
    (docs / "b.txt").write_text("Here.")
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "ismount", lambda path: path.name == "usb")
        ws.add("docs")
    (docs / "usb/a.jsonl").unlink()
    shutil.rmtree(tmp_path / "nas")
    assert ws.add("docs").removed == 0 and "2 files" in caplog.text
    shutil.rmtree(docs)
    with pytest.raises(SeedsetError, match="nothing was changed"):
        ws.add("docs")
    docs.mkdir()
    assert ws.add("docs").removed == 0
    assert names(ws) == ["docs/b.txt", "nas", "usb"]
    (tmp_path / "other.jsonl").write_text(jsonl(usb="Another text."))
    ws.add("other.jsonl")
    assert ws.document("usb").text == "On usb."


def test_remove_takes_ids_files_and_folders(ws, docs):
    (docs / "a.jsonl").write_text(jsonl(a="Oak.", b="Pine."))
    (docs / "c.txt").write_text("Elm.")
    (docs.parent / "docs2.txt").write_text("Ash.")
    ws.add("docs", "docs2.txt")
    with pytest.raises(SeedsetError, match=r"Did you mean .*'docs/c.txt'"):
        ws.remove("a", "c.txt")
    assert (ws.remove("a"), ws.remove("docs/a.jsonl"), ws.remove("docs")) == (1, 1, 1)
    assert names(ws) == ["docs2.txt"] and not ws.search("oak") and (docs / "c.txt").exists()


def test_unchanged_files_are_not_read_again(ws, docs, monkeypatch):
    monkeypatch.setattr(ingest, "SETTLED_SECONDS", 0)
    (docs / "a.jsonl").write_text(jsonl(a="Oak.", b="Pine."))
    (docs / "b.jsonl").write_text(jsonl(b="Pine."))
    (docs / "c.txt").touch()
    ws.add("docs")
    (docs / "a.jsonl").unlink()
    assert ws.add("docs").removed == 1 and names(ws) == ["b"]
    with monkeypatch.context() as patch:
        patch.setattr(parsers, "_read", None)
        assert ws.add("docs") == ingest.Added(0, 0, 1, 0, {"no text": 1})
    ws.remove("b")
    assert ws.add("docs").new == 1


def test_files_that_swap_their_texts_keep_both(ws, docs, monkeypatch):
    monkeypatch.setattr(ingest, "SHARD_CHARACTERS", 1)
    for texts in (["Oak.", "Pine."], ["Elm.", "Oak."]):
        for name, text in zip("ab", texts, strict=True):
            (docs / f"{name}.txt").write_text(text)
        ws.add("docs", workers=1)
    assert [hit.doc for hit in ws.search("oak")] == ["docs/b.txt"] and ws.status().sources == 2


def test_python_objects_are_documents(ws, docs):
    frame = pandas.DataFrame({"id": [1, 2], "note": ["Elm.", None], "year": [2020, 2021]})
    assert ws.add(frame, text_column="note") == ingest.Added(1, 0, 0, 0, {"no text": 1})
    assert (ws.document("1").text, ws.document("1").metadata) == ("Elm.", {"year": 2020})
    assert ws.add(text for text in ["Oak.", "Pine.", "Oak."]).new == 2
    assert ws.add(pandas.Series(["Pine.", "Oak."]), {"1": "Ash."}) == ingest.Added(0, 1, 2, 0, {})
    (docs / "a.txt").write_text("Yew.")
    assert ws.add(docs.glob("*.txt")).new == 1
    for given, message in ((frame, "id, note, year"), (["docs/a.txt"], r"add\(\*paths\)"), (3, "given int")):
        with pytest.raises(SeedsetError, match=message):
            ws.add(given)


def test_a_pipe_or_a_broken_link_never_stops_a_run(ws, docs):
    os.mkfifo(docs / "pipe.txt")
    (docs / "link.txt").symlink_to("nowhere")
    (docs / os.fsdecode(b"caf\xe9.html")).write_text("Oak.")
    assert ws.add("docs") == ingest.Added(1, 0, 0, 0, {"no such file or directory": 1, "not a regular file": 1})
