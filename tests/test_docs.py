"""The manual's examples. They run on the bundled sample, but those that need other data are only parsed."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from seedset import Workspace
from seedset.cli import app
from seedset.cli.demo import SAMPLE
from seedset.web.server import Server

ROOT = Path(__file__).parent.parent
PAGES = {path.stem: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
COMMANDS = get_command(app).commands
NEED_OTHER_DATA = ("classifiers", "cluster", "gbn", "naist", "tac")
FILES = {
    "mail.mbox": "From ann Mon Jan  1 10:00:00 2024\nSubject: Stock\n\nWe are out of aspirin.\n",
    "pairs.csv": "subject,object\nBayer,Monsanto\nPfizer,Wyeth\nMicrosoft,GitHub\n",
    "queries.jsonl": json.dumps({"name": "Alan Turing", "slots": ["date_of_birth"]}),
    "gold.csv": "subject,slot,object\nIntel,founded_by,Gordon Moore\n",
}


def blocks(text, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [code for name, code in found if re.fullmatch(language, name)]


def commands(text):
    """Each one's arguments, and the file that takes its output."""
    for line in re.findall(r"^(?:\$ )?seedset (.*)", "".join(blocks(text)), re.MULTILINE):
        words = shlex.split(line, comments=True)
        yield (words[:-2], words[-1]) if ">" in words else (words, None)


def run(arguments, out):
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    if out:
        Path(out).write_text(done.stdout, "utf-8")
    return done.stdout


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEEDSET_WORKSPACE", raising=False)
    monkeypatch.setattr("webbrowser.open", print)
    monkeypatch.setattr(Server, "wait", lambda self: None)


@pytest.fixture
def ws(empty_folder):
    shutil.copytree(SAMPLE, "reports")
    for name, text in FILES.items():
        Path(name).write_text(text)
    with Workspace() as workspace:
        workspace.add("reports/")
        workspace.grow("drug", ["aspirin", "ibuprofen"])
        yield workspace


def test_the_tutorial_prints_what_it_says(empty_folder):
    Path("causes.csv").write_text(*blocks(PAGES["tutorial"], "csv"))
    for section in PAGES["tutorial"].split("\n## "):
        printed = "".join(run(*command) for command in commands(section))
        if section.startswith(("Grow", "Ask", "Learn")):
            named = set(re.findall(r"(?<!`)`([\w ]+)`", section)) - COMMANDS.keys()
            assert named and [name for name in named if name not in printed] == []
    assert "causes" in Path("found.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p not in (*NEED_OTHER_DATA, "tutorial") and any(commands(PAGES[p]))]
)
def test_a_pages_commands_run(ws, page):
    for arguments, out in commands(PAGES[page]):
        if {"--encoder", "--copy"}.isdisjoint(arguments):  # That encoder is 470 MB, and the copy is here already.
            assert run(arguments, out) or arguments[0] == "export"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(PAGES[page], "python")])
def test_a_pages_python_runs(ws, page, capsys):
    for code in blocks(PAGES[page], "python"):
        exec(code, {"ws": ws, "frame": pandas.DataFrame({"abstract": ["Aspirin thins the blood."]})})
        assert "print" not in code or "Gordon Moore" in capsys.readouterr().out


def test_every_command_shown_has_valid_options():
    shown = [arguments for text in PAGES.values() for arguments, _ in commands(text)]
    for verb, *rest in shown:
        assert COMMANDS[verb].make_context(verb, rest).args == []
    assert len(shown) > 40


def test_every_command_is_listed_with_a_whole_summary():
    assert [name for name in COMMANDS if f"`{name}`" not in PAGES["commands"]] == []
    assert "..." not in run(["--help"], None).partition("Commands:")[2]


def test_links_between_pages_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            assert (ROOT / ("" if page == "README" else "docs") / target).exists(), (page, target)
            headings = re.findall(r"^#+ (.*)", PAGES[Path(target).stem or page], re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], (page, anchor)
