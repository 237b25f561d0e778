import json
import subprocess
import sys

from seedset.cli.demo import SAMPLE


def test_add_grow_and_status_work_offline(seedset_command, sample_file):
    assert seedset_command("add", SAMPLE, HF_HUB_OFFLINE="1").stdout == "Added 15 documents.\n"
    grown = seedset_command(
        "grow", "drug", "aspirin", "--not", "pain", "fever", "--top", 3, "--json", HF_HUB_OFFLINE="1"
    )
    rows = [json.loads(line) for line in grown.stdout.splitlines()]
    assert [(row["list"], row["rank"]) for row in rows] == [("drug", 1), ("drug", 2), ("drug", 3)]
    assert set(rows[0]["evidence"][0]) == {"doc", "start", "end", "text"}
    (kept,) = json.loads(seedset_command("status", "--json").stdout)["lists"]
    assert (kept["seeds"], kept["negatives"]) == (["aspirin"], ["fever", "pain"])
    assert rows[0]["term"] in seedset_command("lists", "drug").stdout


def test_a_failed_download_says_what_to_do(seedset_command, tmp_path):
    done = seedset_command("add", SAMPLE, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "empty"))
    assert done.returncode == 1
    assert "could not be downloaded" in done.stderr and "hf download" in done.stderr


def test_an_error_goes_to_standard_error(seedset_command):
    done = seedset_command("grow", "drug", "aspirin")
    assert (done.returncode, done.stdout) == (1, "")
    assert "seedset add" in done.stderr


def test_text_cannot_drive_the_terminal(seedset_command, workspace_of):
    ws = workspace_of("We sell oak, pine and birch \x1b[2J [bold]now[/bold].")
    shown = seedset_command("grow", "wood", "oak", "--top", 2, "--workspace", ws.path).stdout
    assert "\x1b" not in shown and "[bold]now" in shown


def test_the_command_imports_nothing_heavy():
    code = "import sys, seedset.cli; print(*{'numpy', 'scipy', 'torch', 'huggingface_hub'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_the_sample_is_never_copied_over_a_folder(seedset_command, tmp_path):
    (tmp_path / "reports").mkdir()
    (own := tmp_path / "reports" / "intel.md").write_text("Mine.")
    done = seedset_command("demo", "--copy", "reports")
    assert done.returncode == 1 and "Name a new folder" in done.stderr and own.read_text() == "Mine."


def test_the_demo_shows_lists_and_facts(seedset_command, tmp_path):
    shown = seedset_command("demo").stdout
    assert all(word in shown for word in ("naproxen", "Warsaw", "Gordon Moore", "San Francisco"))
    assert not list(tmp_path.iterdir())
