// Reviewing one list. An answer is saved at once, and the rest are ranked again while the next is being read.

import { call, change, save, toast } from "./api.js";
import { fixBoundary } from "./boundary.js";
import { candidateRow, patternText } from "./candidate.js";
import { chart } from "./chart.js";
import { address, counted, fill, go, h, icon } from "./dom.js";
import { button, chip, combo, dialog, empty, field, header, working } from "./widgets.js";

export async function reviewList(root, name, signal) {
  const review = new Review(name, await call("list_state", { name }, { signal }), signal);
  fill(root, review.frame());
  addEventListener("keydown", (event) => review.press(event), { signal });
  signal.addEventListener("abort", () => review.changed && call("regrow", { name }, { quiet: true }));
  review.draw();
  await review.rank().catch((error) => signal.aborted || toast(error.message, { bad: true }));
}

class Review {
  candidates = null;
  current = null; // the term whose evidence is open
  selected = new Set();
  skipped = new Set();
  answered = new Set(); // A ranking that began before an answer still has its term.
  history = [];
  ranking = false;
  stale = false;
  changed = false;

  constructor(name, state, signal) {
    Object.assign(this, { name, state, signal });
    for (const part of ["bar", "status", "rows", "chart", "members", "others", "summary"]) this[`${part}Box`] = h(`.${part}`);
  }

  frame() {
    const pick = (term, input) => this.add(term).then(() => (input.value = ""));
    const keys = [["A", "accept"], ["R", "reject"], ["S", "skip"], ["E", "fix"], ["U", "undo"], ["X", "select"], ["↑↓", "move"]];
    return [
      header([h("a", { href: address("lists") }, "Lists"), icon("open"), h("bdi", this.name)], this.summaryBox,
        button("Rename", () => this.rename(), "quiet"), button("Delete", () => this.remove(), "quiet")),
      h(".columns", h("section.card.queue", h(".toolbar", this.barBox, this.statusBox), this.rowsBox),
        h(".stack", h("section.card.pad", h("h2", "Score by rank"), this.chartBox),
          h("section.card.pad", this.membersBox, combo({ label: "Add a member", placeholder: "Add a member", pick })),
          this.othersBox,
          h("p.keys", keys.map(([key, does]) => h("span", h("kbd", key), does))))),
    ];
  }

  get shown() {
    const open = (this.candidates ?? []).filter(({ term }) => !this.answered.has(term));
    return [false, true].flatMap((late) => open.filter(({ term }) => this.skipped.has(term) === late));
  }

  get focus() {
    return this.shown.find(({ term }) => term === this.current) ?? this.shown[0];
  }

  get targets() {
    const chosen = this.shown.filter(({ term }) => this.selected.has(term));
    return (chosen.length ? chosen : [this.focus].filter(Boolean)).map(({ term }) => term);
  }

  draw() {
    const { shown, focus, state } = this;
    const chosen = shown.filter(({ term }) => this.selected.has(term)).length;
    const all = h("input", { type: "checkbox", "aria-label": "Select all", checked: chosen > 0,
      onchange: () => ((this.selected = new Set(chosen ? [] : shown.map(({ term }) => term))), this.draw()) });
    all.indeterminate = chosen > 0 && chosen < shown.length;
    fill(this.barBox, all, h("h2", chosen ? `${chosen} selected` : "Suggestions"),
      chosen > 0 && [button("Accept", () => this.answer("accept"), "primary"),
        button("Reject", () => this.answer("reject"), "danger"), button("Skip", () => this.skip())],
      button([icon("undo"), "Undo"], () => this.undo(), "quiet undo", { disabled: !this.history.length }));
    fill(this.rowsBox, shown.map((candidate) => candidateRow(candidate, candidate === focus, this)),
      !this.candidates && Array.from({ length: 8 }, () => h(".skeleton")),
      this.candidates && !shown.length && !this.ranking &&
        empty("decisions", "Nothing is left to suggest", "Add another member, or more documents, to find others."));
    fill(this.summaryBox, `${counted(state.accepted.length, "member")} · ${state.rejected.length} rejected`);
    fill(this.chartBox, chart(state.answers, this.candidates && shown.map(({ score }) => score), state.runs_out));

    const order = new Map(state.answers.map(([term], at) => [term, at]));
    const chips = (terms, verb, kind) => h(".chips.scroll", terms
      .toSorted((a, b) => (order.get(b) ?? -1) - (order.get(a) ?? -1))
      .map((term) => chip(term, () => this.forget(term, verb), kind)));
    fill(this.membersBox, h("h2", "Members"), chips(state.accepted, "accept", "yes"));
    fill(this.othersBox, state.rejected.length + state.patterns.length > 0 &&
      h("section.card.pad", h("h2", "Rejected"), chips(state.rejected, "reject", "no"),
        h(".chips", state.patterns.map((pattern) => chip(patternText(pattern), () => this.ban(pattern, false), "pattern")))));
  }

  /** Rank again. Answers that come meanwhile are served by one more round. */
  async rank() {
    this.stale = true;
    if (this.ranking) return;
    this.ranking = true;
    try {
      while (this.stale) {
        this.stale = false;
        const options = { signal: this.signal, quiet: Boolean(this.candidates) };
        const ranked = await working(this.statusBox, "Ranking", "rank", { name: this.name }, options);
        // The open suggestion keeps its place, so that the next key never answers for a term that was not read.
        const [focus, place] = [this.focus, this.shown.indexOf(this.focus)];
        this.candidates = ranked.filter(({ term }) => term !== focus?.term && !this.answered.has(term));
        if (focus) this.candidates.splice(place, 0, ranked.find(({ term }) => term === focus.term) ?? focus);
        this.current = focus?.term;
        if (this.stale) this.draw();
      }
    } finally {
      this.ranking = false;
      this.candidates ??= [];
      this.draw();
    }
  }

  /** Save changes that take `terms` out of the queue, and remember how to reverse them. */
  async apply(changes, reversals, terms = []) {
    const { focus, candidates } = this;
    const restore = () => {
      terms.forEach((term) => this.answered.delete(term));
      if (terms.length) Object.assign(this, { candidates, current: focus?.term });
    };
    const entry = { reversals, restore };
    this.history.push(entry);
    this.changed = true;
    this.leave(terms, this.answered);
    try {
      await save(...changes);
    } catch (error) {
      this.history = this.history.filter((other) => other !== entry);
      restore();
      this.draw();
      throw error;
    }
    await this.refresh();
  }

  async refresh() {
    this.rank();
    this.state = await call("list_state", { name: this.name });
    this.draw();
  }

  leave(terms, into) {
    const next = this.shown.slice(this.shown.indexOf(this.focus)).find(({ term }) => !terms.includes(term));
    terms.forEach((term) => (into.add(term), this.selected.delete(term)));
    this.open(next?.term);
  }

  open(term) {
    this.current = term;
    this.draw();
    this.rowsBox.querySelector(".open")?.scrollIntoView({ block: "nearest" });
  }

  /** The change that puts a term's decision back as it is now. */
  reversalFor(term) {
    const has = (terms) => terms.some((other) => other.toLowerCase() === term.toLowerCase());
    return change(has(this.state.accepted) ? "accept" : has(this.state.rejected) ? "reject" : "forget", [this.name, term]);
  }

  answer(verb, terms = this.targets) {
    if (!terms.length) return;
    const scores = this.shown.filter(({ term }) => terms.includes(term)).map(({ term, score }) => [term, score]);
    this.apply([{ ...change(verb, [this.name, ...terms]), scores }], [change("forget", [this.name, ...terms])], terms);
  }

  add(term) {
    return this.apply([change("accept", [this.name, term])], [this.reversalFor(term)], [term]);
  }

  forget(term, verb) {
    this.answered.delete(term);
    this.apply([change("forget", [this.name, term])], [change(verb, [this.name, term])]);
  }

  ban(pattern, banned = true) {
    const [on, off] = ["reject", "forget"].map((verb) => [change(verb, [this.name], { patterns: [pattern] })]);
    this.apply(...(banned ? [on, off] : [off, on]));
  }

  fix(candidate = this.focus) {
    const { name } = this;
    if (!candidate) return;
    fixBoundary(candidate, (term) => {
      if (term.toLowerCase() === candidate.term.toLowerCase()) return this.answer("accept", [candidate.term]);
      return this.apply([change("reject", [name, candidate.term]), change("accept", [name, term])],
        [this.reversalFor(term), change("forget", [name, candidate.term])], [candidate.term, term]);
    });
  }

  merge({ term }) {
    const box = combo({ label: "The name to keep", placeholder: this.state.accepted[0] });
    dialog("Merge with another name", field(["“", term, "” is another name for"], box, "They will count as one thing, in lists and in facts."),
      "Merge", () => this.apply([change("merge", [box.input.value, term])], [change("restore", [term])], [term]));
  }

  skip(terms = this.targets) {
    const current = this.focus?.term;
    terms.forEach((term) => this.skipped.delete(term));
    this.history.push({ restore: () => (terms.forEach((term) => this.skipped.delete(term)), (this.current = current)) });
    this.leave(terms, this.skipped);
  }

  async undo() {
    const last = this.history.pop();
    if (!last) return;
    if (last.reversals) await save(...last.reversals);
    last.restore();
    this.open(this.current);
    if (last.reversals) await this.refresh();
  }

  select(term = this.focus?.term) {
    if (!this.selected.delete(term)) this.selected.add(term);
    this.draw();
  }

  press(event) {
    if (event.target.matches("input:not([type=checkbox])") || document.querySelector("dialog")) return;
    const move = (step) => () => this.open((this.shown[this.shown.indexOf(this.focus) + step] ?? this.focus)?.term);
    const undo = () => this.undo();
    const keys = event.ctrlKey || event.metaKey || event.altKey ? { z: undo } : {
      a: () => this.answer("accept"), r: () => this.answer("reject"), s: () => this.skip(), e: () => this.fix(),
      x: () => this.select(), u: undo, j: move(1), k: move(-1), arrowdown: move(1), arrowup: move(-1),
    };
    const key = event.key.toLowerCase();
    if (!Object.hasOwn(keys, key)) return;
    event.preventDefault();
    if (!event.repeat || !"arx".includes(key)) keys[key]();
  }

  rename() {
    const input = h("input", { "aria-label": "New name", value: this.name, required: true });
    dialog("Rename the list", field("New name", input), "Rename", async () => {
      if (input.value !== this.name) go("lists", { name: await call("rename_list", { name: this.name, new_name: input.value }) });
    });
    input.select();
  }

  remove() {
    const answers = counted(this.state.accepted.length + this.state.rejected.length, "answer");
    dialog("Delete the list?", h("p", `“${this.name}” and your ${answers} about it will be deleted. This cannot be undone.`),
      "Delete", () => call("delete_list", { name: this.name }).then(() => go("lists")), "danger");
  }
}
