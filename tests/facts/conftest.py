import json

import pytest

from seedset import Workspace


@pytest.fixture
def holding(tmp_path):
    """Add texts, by document id, to the test's workspace, and return that."""
    with Workspace(tmp_path / "facts.seedset") as workspace:

        def add(**texts):
            for doc, text in texts.items():
                (tmp_path / f"{doc}.jsonl").write_text(json.dumps({"id": doc, "text": text}))
            workspace.add(*(tmp_path / f"{doc}.jsonl" for doc in texts))
            return workspace

        yield add
