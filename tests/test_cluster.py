"""`add` and `extract` on a Ray cluster of two nodes, which reaches nothing but loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from seedset import SeedsetError, Workspace, cluster
from seedset.cli.demo import SAMPLE
from seedset.facts.encoder.pieces import BASE_MODEL
from seedset.models.hub import fetch

FILES = sorted(SAMPLE.iterdir())[:8]
QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "",  # Else the head reports that reporting is off.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Else a node finds its address by a route to a public DNS server.
}

# Adds a node for `add [PYTHONPATH]`, and kills the last for `remove`. The cluster ends with its input.
NODES = """
import sys
from ray.cluster_utils import Cluster

cluster, nodes = Cluster(), []
for line in sys.stdin:
    verb, _, path = line.strip().partition(" ")
    if verb == "add":
        options = {"node_ip_address": "127.0.0.1", "include_dashboard": False, "no_monitor": True}
        options |= {"num_cpus": 1, "resources": {"TPU": 0}, "dashboard_agent_listen_port": 0}
        nodes.append(cluster.add_node(env_vars={"PYTHONPATH": path} if path else {}, **options))
    else:
        cluster.remove_node(nodes.pop())
    print("ready", cluster.address)
"""

# Runs a command in small shards. Each notes its node, and the third kills its worker.
WATCHED = """
import os, signal, sys
from pathlib import Path
from seedset import cli, ingest, workers
from seedset.facts import sweeping

ingest.SHARD_CHARACTERS = sweeping.SHARD_CHARACTERS = 1500
notes, cluster_workers = Path("notes").resolve(), workers.cluster_workers

def watched(function, address):
    def work(shard):
        import ray

        with notes.open("a") as file:
            print(ray.get_runtime_context().get_node_id(), file=file)
        if len(notes.read_text().split()) >= 3 and not notes.with_name("killed").exists():
            notes.with_name("killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return function(shard)

    return cluster_workers(work, address)

workers.cluster_workers = watched
cli.main()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture(scope="module")
def nodes():
    """The cluster's address, its clients' environment, and a function that gives NODES a line and waits."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:  # pytest's folders are too long for sockets.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")  # Without it, the head asks cloud metadata services.
        env = QUIET | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(), "RAY_TMPDIR": home}
        models = {"HF_HUB_CACHE": str(fetch(BASE_MODEL).parents[2]), "HF_HUB_OFFLINE": "1"}
        own, pipe = os.environ | env | models | {"HOME": home}, subprocess.PIPE
        command = [sys.executable, "-u", "-c", NODES]
        with subprocess.Popen(command, cwd=home, env=own, stdin=pipe, stdout=pipe, text=True) as process:

            def tell(line):
                print(line, file=process.stdin, flush=True)
                return next(said.split()[1] for said in process.stdout if said.startswith("ready"))

            tell("add")
            yield tell("add"), env, tell


def dump(path, *tables):
    with Workspace(path) as ws:
        return [ws.db.execute(f"SELECT * FROM {table}") for table in tables]


def run_watched(nodes, folder, *arguments):
    """The output of a command on the cluster and on this machine, whose workspaces are `there` and `here`."""
    address, env, _ = nodes
    outputs = []
    for options in (["-w", "there", "--ray", address], ["-w", "here", "--workers", "1"]):
        command = [sys.executable, "-c", WATCHED, *arguments, *options, "--json"]
        done = subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        outputs.append(done.stdout)
    assert len(set((folder / "notes").read_text().split())) == 2 and (folder / "killed").exists()
    return outputs


def test_add_gives_the_local_workspace_though_a_worker_is_killed(nodes, tmp_path):
    there, here = run_watched(nodes, tmp_path, "add", *FILES)
    tables = "documents", "sources", "texts", "segments"
    assert there == here and dump(tmp_path / "there", *tables) == dump(tmp_path / "here", *tables)


def test_extract_gives_the_local_facts_though_a_worker_is_killed(nodes, tmp_path):
    with Workspace(tmp_path / "here") as ws:
        ws.add(*FILES)
    shutil.copy(tmp_path / "here", tmp_path / "there")
    there, here = run_watched(nodes, tmp_path, "extract")
    assert there == here != "" and dump(tmp_path / "there", "statements") == dump(tmp_path / "here", "statements")


def test_a_node_with_another_seedset_or_none_is_refused(nodes, tmp_path, seedset_command):
    address, env, tell = nodes
    other = shutil.copytree(SAMPLE.parent, tmp_path / "site/seedset", ignore=shutil.ignore_patterns("weights", "*.pyc"))
    tell(f"add {other.parent}")
    changed = seedset_command("add", FILES[0], "--ray", address, **env)
    (other / "__init__.py").write_text("raise ModuleNotFoundError('No module named seedset')")
    done = seedset_command("add", FILES[0], "--ray", address, **env)
    tell("remove")
    assert changed.returncode == 1 and changed.stderr.count("has seedset") == 2
    assert done.returncode == 1 and "has no working seedset" in done.stderr
    assert dump(tmp_path / "workspace.seedset", "documents") == [[]]


def test_a_wrong_token_or_another_program_at_the_address_is_explained(nodes, seedset_command):
    address, env, _ = nodes
    assert "token" in seedset_command("add", FILES[0], "--ray", address, **env | {"RAY_AUTH_TOKEN": "wrong"}).stderr
    with socket.create_server(("127.0.0.1", 0)) as mute:
        done = seedset_command("add", FILES[0], "--ray", f"127.0.0.1:{mute.getsockname()[1]}", **env)
    assert done.returncode == 1 and "Could not join a Ray cluster" in done.stderr


def test_no_cluster_is_started_and_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", "local")
    with Workspace(tmp_path / "test.seedset") as ws:
        for address in ("local", "", "auto", "127.0.0.1", "127.0.0.1:99999", "ray://127.0.0.1:10001"):
            with pytest.raises(SeedsetError, match="HOST:PORT"):
                ws.add(["Oak."], ray=address)
        with pytest.raises(SeedsetError, match="No Ray cluster answers"):
            ws.add(["Oak."], ray=f"127.0.0.1:{free_port()}")
        monkeypatch.setattr(cluster, "find_spec", lambda name: None)
        with pytest.raises(SeedsetError, match=r"seedset\[ray\]"):
            ws.add(["Oak."], ray="auto")
