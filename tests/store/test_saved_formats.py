"""A workspace saved in each released format still works. Run this file to save one in the current format."""

import lzma
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from seedset import Workspace
from seedset.store.database import FORMAT_VERSION

TEXTS = {"shop": "We sell oak, pine and nails.", "ada": "Ada Roe was born in Leeds. She married Bo Lund."}


def saved(version):
    return Path(__file__).with_name(f"format-{version}.seedset.xz")


def schema(ws):
    names = ws.db.execute("SELECT type, name FROM sqlite_master ORDER BY name")
    return [(kind, name, ws.db.execute("SELECT * FROM pragma_table_info(?)", name)) for kind, name in names]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_saved_workspace_keeps_its_documents_results_and_decisions(tmp_path, workspace_of, version):
    (tmp_path / "old.seedset").write_bytes(lzma.decompress(saved(version).read_bytes()))
    with Workspace(tmp_path / "old.seedset") as ws:
        assert schema(ws) == schema(workspace_of("Oak.")), "A new schema needs a new format version, and a migration."
        assert {name: ws.document(name).text for name in TEXTS} == TEXTS
        assert [(row.name, row.seeds, row.negatives) for row in ws.lists()] == [("wood", ("oak",), ("nails",))]
        assert [row.mentions[0].text for row in ws.members("wood")] == ["pine"]
        ws.add({"more": "We sell oak, pine and elm."})
        assert {row.term for row in ws.grow("wood", top=2)} == {"pine", "elm"}
        facts = {(fact.slot, fact.object) for fact in ws.extract(["place_of_birth", "spouse"])}
        assert facts == {("per:place_of_birth", "Leeds")}


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Workspace(Path(folder, "new.seedset")) as ws:
        ws.add(TEXTS)
        ws.grow("wood", ["oak"], negatives=["nails"], top=1)
        ws.extract()
        ws.reject("spouse", "Bo Lund", of="Ada Roe")
        for statement in ("DELETE FROM cache", "DELETE FROM derived", "VACUUM"):
            ws.db.execute(statement)
        ws.close()
        saved(FORMAT_VERSION).write_bytes(lzma.compress(ws.path.read_bytes()))
