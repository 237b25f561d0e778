"""The page's main paths, in Chromium."""

import csv
import io
from threading import Event

import pytest
from playwright.sync_api import expect

from seedset import Workspace
from seedset.progress import progress

SEEDS = ["aspirin", "ibuprofen", "penicillin"]
HOSTILE = "<script>window.ran = true</script><img src=x onerror='window.ran = true'>"


def decided(workspace, verdict, kind="term"):
    return {row.value for row in workspace.decisions() if (row.kind, row.verdict) == (kind, verdict)}


def pressed(page, name, **options):
    page.get_by_role("button", name=name, **options).first.click()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


@pytest.fixture
def drugs(sample, open_page):
    sample.grow("drug", SEEDS)
    page = open_page(sample, "lists?name=drug")
    page.locator(".open").wait_for()
    return page


def test_a_list_starts_from_completed_seeds(sample, open_page):
    page = open_page(sample)
    page.get_by_label("Name").fill("drug")
    enter(page, "Examples", "asprin")
    pressed(page, "Find more like these")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'aspirin'")
    pressed(page, "Remove asprin")
    enter(page, "Examples", "aspirin")
    page.get_by_label("Examples").fill("IBU")
    page.get_by_role("option", name="ibuprofen").first.click()
    pressed(page, "Find more like these")
    term = page.locator(".open .term").inner_text()
    expect(page.locator(".open mark").first).to_have_text(term)
    assert decided(sample, "accepted") == {"aspirin", "ibuprofen"}


def test_keys_answer_skip_and_undo(sample, drugs):
    current, summary, read = drugs.locator(".open .term"), drugs.locator(".summary"), []
    for key in "ars":
        read.append(current.inner_text())
        drugs.keyboard.press(key)
        expect(current).not_to_have_text(read[-1])
    expect(summary).to_have_text("4 members · 1 rejected")
    assert (decided(sample, "accepted"), decided(sample, "rejected")) == ({*SEEDS, read[0]}, {read[1]})
    expect(drugs.locator(".chart rect.yes, .chart rect.no")).to_have_count(2)
    for term in reversed(read):
        drugs.keyboard.press("u")
        expect(current).to_have_text(term)
    expect(summary).to_have_text("3 members · 0 rejected")
    assert len(sample.decisions()) == 3


def test_answers_in_bulk_rank_the_rest_again(sample, drugs):
    current = drugs.locator(".open .term").inner_text()
    chosen = drugs.locator(".candidate .term").all_inner_texts()[1:4]
    for term in chosen:
        drugs.get_by_label(f"Select {term}", exact=True).check()
    drugs.locator(".bar").get_by_role("button", name="Reject").click()
    expect(drugs.locator(".summary")).to_have_text("3 members · 3 rejected")
    assert decided(sample, "rejected") == set(chosen)
    ranked = [member.term for member in sample.grow("drug", top=60, keep=False) if member.term != current]
    expect(drugs.locator(".candidate .term")).to_have_text([current, *ranked])


def test_a_boundary_is_fixed_and_a_pattern_rejected(workspace_of, open_page):
    workspace = workspace_of("We sell metals such as copper, zinc and tin. Metals such as nickel are costly.")
    workspace.grow("metal", ["copper", "zinc"])
    page = open_page(workspace, "lists?name=metal")
    page.locator(".term", has_text="nickel").click()
    page.keyboard.press("e")
    pressed(page, "costly", exact=True)
    expect(page.get_by_label("Term", exact=True)).to_have_value("nickel are costly")
    pressed(page, "Accept this term")
    expect(page.locator(".summary")).to_have_text("3 members · 1 rejected")
    assert "nickel are costly" in decided(workspace, "accepted")
    page.keyboard.press("u")
    expect(page.locator(".open .term")).to_have_text("nickel")
    pressed(page, "Reject the pattern")
    expect(page.locator(".others .pattern")).to_have_count(1)
    assert [row.kind for row in workspace.decisions() if row.verdict == "rejected"] == ["pattern"]


def test_a_list_is_renamed_and_deleted(sample, drugs):
    pressed(drugs, "Rename")
    enter(drugs, "New name", "a/b & #c")
    expect(drugs.locator("h1")).to_contain_text("a/b & #c")
    pressed(drugs, "Delete")
    drugs.locator("dialog").get_by_role("button", name="Delete").click()
    expect(drugs.get_by_text("Start your first list")).to_be_visible()
    assert not sample.lists()


def test_highlights_survive_emoji_and_text_is_never_markup(workspace_of, open_page):
    text = f"👩‍🔬 𝒜 notes.\n\n🧪 Trial of zolpatide {HOSTILE} today. Trial of aspirin. Trial of codeine."
    workspace = workspace_of(text)
    workspace.grow(HOSTILE, ["aspirin", "codeine"], top=20)
    page = open_page(workspace)
    page.locator(".tile").click()
    page.locator(".term").get_by_text("zolpatide", exact=True).click()
    expect(page.locator(".open mark")).to_have_text("zolpatide")
    expect(page.locator(".open blockquote")).to_contain_text(f"🧪 Trial of zolpatide {HOSTILE}")
    page.locator(".open .source").click()
    expect(page.locator(".paper mark")).to_have_text("zolpatide")
    assert page.locator(".paper").text_content() == text
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Search").click()
    enter(page, "Search", "today")
    expect(page.locator(".hit mark")).to_have_text("today")
    assert page.evaluate("[window.ran, document.querySelector('main script, main img')]") == [None, None]


def test_facts_are_followed_opened_and_rejected(sample, open_page):
    page = open_page(sample, "facts")
    enter(page, "Name", "Intel")
    pressed(page, "Follow Robert Noyce")  # in the graph
    born = page.locator(".second .fact", has=page.get_by_label("Accept 12 December 1927"))
    expect(page.locator(".graph")).to_contain_text("Grinnell College")
    born.locator(".source").first.click()
    expect(page.locator(".paper mark")).to_have_text("12 December 1927")
    page.keyboard.press("Escape")
    born.get_by_label("Reject").click()
    expect(born.get_by_label("Reject")).to_have_attribute("aria-pressed", "true")
    assert "12 December 1927" not in [answer.object for answer in sample.ask("Robert Noyce", "date_of_birth")]
    page.get_by_role("link", name="Decisions").click()
    pressed(page, "Undo 12 December 1927")
    expect(page.get_by_text("Nothing is decided yet")).to_be_visible()


def test_namesakes_are_split_and_aliases_merged(workspace_of, open_page):
    workspace = workspace_of(
        "Harbor Mutual is an insurer. Harbor Mutual is headquartered in Boston.",
        "Harbor Mutual is a bank. Harbor Mutual is headquartered in Seattle.",
        "Quayside Assurance is an insurer. Quayside Assurance was founded by Edith Marlow.",
    )
    page = open_page(workspace, "facts?name=Harbor+Mutual")
    answers = page.locator(".fact .term")
    expect(page.get_by_text("sources disagree")).to_be_visible()
    pressed(page, "Split off a namesake")
    page.locator("dialog label", has_text="Seattle").click()
    enter(page, "The namesake's name", "Harbor Mutual Bank")
    expect(answers).to_have_text(["Boston"])
    pressed(page, "Merge an alias")
    enter(page, "Other name", "Quayside Assurance")
    expect(answers).to_have_text(["Edith Marlow", "Boston"])
    page.get_by_role("link", name="Harbor Mutual Bank").click()
    expect(answers).to_have_text(["Seattle"])


def test_a_relation_is_taught_and_corrected(sample, open_page):
    page = open_page(sample, "relations")
    page.get_by_label("A of example 1").fill("Intel")
    page.get_by_label("B of example 1").fill("Altera")
    page.get_by_label("A of example 2").fill("Microsoft")
    page.get_by_label("B of example 2").fill("GitHub")
    enter(page, "Name", "Bought out")
    pressed(page, "Reject Microsoft → Skype")
    expect(page.locator(".struck")).to_have_count(1)
    pressed(page, "Learn again")
    expect(page.get_by_label("Reject Microsoft → Skype")).to_have_count(0)
    expect(page.get_by_label("Reject Microsoft → LinkedIn")).to_be_visible()


def test_unread_files_are_listed_with_reasons(sample, open_page, tmp_path):
    (tmp_path / "blank.txt").write_text("")
    sample.add(tmp_path / "blank.txt")
    expect(open_page(sample, "files").locator(".card", has_text="blank.txt")).to_contain_text("No text")


def test_exports_download_with_the_answers(drugs):
    rejected = drugs.locator(".open .term").inner_text()
    drugs.keyboard.press("r")
    expect(drugs.locator(".summary")).to_contain_text("1 rejected")
    drugs.get_by_role("link", name="Export").click()
    files = {}
    for name in ("csv", "html", "neo4j", "turtle"):
        with drugs.expect_download() as download:
            pressed(drugs, f"Download {name}")
        files[download.value.suggested_filename] = download.value.path().read_bytes()
    assert files["seedset-neo4j.zip"].startswith(b"PK")
    assert b"aspirin" in files["seedset-html.html"]
    cells = {cell for row in csv.reader(io.StringIO(files["seedset-csv.csv"].decode())) for cell in row}
    assert "aspirin" in cells and rejected not in cells


def test_long_work_shows_progress_and_can_be_stopped(sample, open_page, monkeypatch):
    ended = Event()

    def endless(self):
        try:
            with progress("Extracting", 10) as advance:
                advance(4)
                while not ended.wait(0.05):
                    advance(0)
        finally:
            ended.set()

    monkeypatch.setattr(Workspace, "extract", endless)
    sample.grow("drug", SEEDS)
    page = open_page(sample, "export")
    pressed(page, "Find all facts")
    expect(page.locator("progress")).to_have_js_property("value", 0.4)
    with page.expect_download():
        pressed(page, "Download csv")
    assert not ended.is_set()
    pressed(page, "Stop")
    assert ended.wait(30)
    expect(page.get_by_role("button", name="Find all facts")).to_be_enabled()


def test_an_answer_that_was_not_saved_comes_back(sample, drugs):
    term = drugs.locator(".open .term").inner_text()
    drugs.route("**/api/decide", lambda route: route.abort())
    drugs.keyboard.press("a")
    expect(drugs.locator(".toast.bad")).to_contain_text("that was not done")
    expect(drugs.locator(".open .term")).to_have_text(term)


def test_no_screen_overflows_a_phone(drugs):
    drugs.set_viewport_size({"width": 360, "height": 700})
    assert drugs.evaluate("document.documentElement.scrollWidth") == 360
    for screen in ("Facts", "Relations", "Search", "Decisions", "Files", "Export"):
        drugs.get_by_role("link", name=screen).click()
        drugs.get_by_role("heading", name=screen, exact=True).wait_for()
        assert drugs.evaluate("document.documentElement.scrollWidth") == 360
