import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, chdir

import pytest
from hypothesis import settings

from seedset import Workspace
from seedset.cli.demo import SAMPLE

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.seedset"
    with chdir(SAMPLE), Workspace(path) as ws:
        ws.add(".")
    return path


@pytest.fixture
def sample(sample_file, tmp_path):
    """A workspace of the bundled sample, to change at will."""
    with Workspace(shutil.copy(sample_file, tmp_path / "sample.seedset")) as ws:
        yield ws


@pytest.fixture
def workspace_of(tmp_path):
    """Makes a workspace of some texts, whose ids are d0, d1 and so on."""
    with ExitStack() as stack:

        def make(*texts):
            folder = tmp_path / f"corpus{len(list(tmp_path.iterdir()))}"
            folder.mkdir()
            lines = (json.dumps({"id": f"d{number}", "text": text}) for number, text in enumerate(texts))
            (folder / "docs.jsonl").write_text("\n".join(lines))
            ws = stack.enter_context(Workspace(folder / "test.seedset"))
            ws.add(folder / "docs.jsonl")
            return ws

        yield make


@pytest.fixture
def seedset_command(tmp_path):
    """Runs the command in a process of its own, in an empty folder, and never accepts a traceback."""

    def run(*args, **env):
        env = {name: value for name, value in os.environ.items() if name != "SEEDSET_WORKSPACE"} | env
        command = [sys.executable, "-m", "seedset", *map(str, args)]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", check=False)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
