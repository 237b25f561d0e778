"""The steps through the page, in Chromium: each from the last click or key to the frame that shows its result."""

import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import partial

from benchmarks.measuring import SEEDSET, with_peak
from benchmarks.speed import plan
from benchmarks.speed.plan import LIST, NAME
from seedset.exports.exporting import FORMATS

_NOTE_INPUT = """for (const kind of ["click", "keydown", "input"])
  addEventListener(kind, (event) => event.isTrusted && (window.lastInput = event.timeStamp), true);"""
_AWAIT = """async ([selector, text, without]) => {
  for (;;) {
    await new Promise(requestAnimationFrame);
    const failure = document.querySelector(".toast.bad, .problem:not(:empty), .failed");
    if (failure) throw new Error(failure.textContent);
    const texts = [...document.querySelectorAll(selector)].map((found) => found.textContent);
    if (texts.some((shown) => shown.includes(text) && !(without && shown.includes(without))))
      return (performance.now() - window.lastInput) / 1000;
  }
}"""
_RANKED = '.rows[aria-busy="false"] .open'


class User:
    def __init__(self, page, server):
        self.page, self.server = page, server

    def sees(self, selector, text="", without=None):
        """Wait for an element with one text and not another, and return the seconds since the last click or key."""
        return self.page.evaluate(_AWAIT, [selector, text, without])

    def visits(self, screen):
        self.page.get_by_role("navigation").get_by_role("link", name=screen).click()
        return self.sees("h1:not(:has(a))", screen)

    def presses(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name).first.click()

    def enters(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def open(self):
        self.page.goto(self.server.stdout.readline().strip())
        self.sees("h1", "Lists")

    def search(self, query):
        self.visits("Search")
        self.enters("Search", query)
        return self.sees(".hit, .empty", without="Search your documents")

    def document(self):
        self.search(plan.SHARED_NAME)
        self.page.locator(".hit .source").first.click()
        seconds = self.sees(".paper mark")
        self.page.keyboard.press("Escape")
        return seconds

    def complete(self, seed):
        self.visits("Lists")
        self.page.get_by_label("Examples").fill(seed[:4])
        return self.sees("[role=option]", seed)

    def grow(self):
        self.visits("Lists")
        self.page.get_by_label("Name").fill(LIST)
        for seed in plan.SEEDS:
            self.enters("Examples", seed)
        self.presses("Find more like these")
        return self.sees(_RANKED)

    def review(self):
        self.visits("Lists")
        self.page.locator(".tile").click()
        return self.sees(_RANKED)

    def answer(self, key, until):
        """`until` is "saved" or "ranked"."""
        if not self.page.locator(".queue").count():
            self.review()
        term = self.page.locator(".open .term").inner_text()
        self.page.keyboard.press(key)
        saved = self.sees(".chip", term)
        return {"saved": saved, "ranked": self.sees(_RANKED)}[until]

    def ask(self, name=NAME):
        self.visits("Facts")
        self.enters("Name", name)
        return self.sees(".top h1", name)

    def learn(self):
        self.visits("Relations")
        for number, pair in enumerate(plan.EXAMPLES, 1):
            for role, name in zip("AB", pair, strict=True):
                self.page.get_by_label(f"{role} of example {number}").fill(name)
        self.enters("Name", plan.RELATION)
        return self.sees("h1", plan.RELATION)

    def extract(self):
        self.visits("Export")
        self.presses("Find all facts")
        return self.sees(".toast", "Found")

    def export(self, format):
        self.visits("Export")
        with self.page.expect_download():
            self.presses(f"Download {format}")
            return self.sees(f'[aria-label="Download {format}"]:enabled')

    def merge(self):
        self.ask()
        self.presses("Merge an alias")
        self.enters("Other name", plan.ALIAS)
        return self.sees(".decision", "another name")

    def split(self):
        self.ask(plan.SHARED_NAME)
        self.presses("Split off a namesake")
        self.page.locator("dialog .choices input").first.check()
        self.enters("The namesake's name", plan.NAMESAKE)
        return self.sees(".decision", plan.NAMESAKE)

    def undo(self, verdict):
        self.visits("Decisions")
        self.presses("Undo", f".decision:has(.tag:text-is('{verdict}'))")
        return self.sees("main", without=verdict)

    def rename(self):
        self.review()
        self.presses("Rename")
        self.enters("New name", "nation")
        return self.sees("h1", "nation")

    def delete(self):
        self.sees(_RANKED)
        self.presses("Delete")
        self.presses("Delete", "dialog")
        return self.sees("h2", "Start your first list")


STEPS = {
    "open": None,
    "status": partial(User.visits, screen="Files"),
    **{step: partial(User.search, query=query) for step, query in plan.QUERIES.items()},
    "document": User.document,
    "complete": partial(User.complete, seed=plan.SEEDS[0]),
    "complete again": partial(User.complete, seed=plan.SEEDS[1]),
    "grow": User.grow,
    "grow again": User.review,
    "accept": partial(User.answer, key="a", until="saved"),
    "reject": partial(User.answer, key="r", until="saved"),
    "grow after answers": partial(User.answer, key="a", until="ranked"),
    "lists": partial(User.visits, screen="Lists"),
    **dict.fromkeys(["ask", "ask again"], User.ask),
    "learn": User.learn,
    "extract": User.extract,
    **{f"export {name}": partial(User.export, format=name) for name in FORMATS},
    "merge": User.merge,
    "split": User.split,
    "decisions": partial(User.visits, screen="Decisions"),
    "restore": partial(User.undo, verdict="merged"),
    "forget": partial(User.undo, verdict="rejected"),
    "rename": User.rename,
    "delete": User.delete,
}


@contextmanager
def session(case):
    """The memory is the server's, without the browser's."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        raise SystemExit("The page is timed in the chromium on PATH, and there is none. Install it, or see --through.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page()
        page.add_init_script(_NOTE_INPUT)
        started = time.perf_counter()
        command = [*SEEDSET, "review", "--no-browser", "--workspace", case.workspace]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                user = User(page, server)
                opened = with_peak(server.pid, lambda: user.open() or time.perf_counter() - started)
                yield lambda step: opened if step == "open" else with_peak(server.pid, partial(STEPS[step], user))
            finally:
                server.terminate()
