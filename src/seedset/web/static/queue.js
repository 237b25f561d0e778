// A list's suggestions and answers. An answer is saved at once, and the rest are ranked again while the next is read.

import { call, change, save } from "./api.js";
import { working } from "./widgets.js";

/** A subclass supplies `draw()`, `open(term)` and `statusBox`. */
export class Queue {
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

  /** The change that puts a term's decision back as it is now. */
  reversalFor(term) {
    const has = (terms) => terms.some((other) => other.toLowerCase() === term.toLowerCase());
    return change(has(this.state.accepted) ? "accept" : has(this.state.rejected) ? "reject" : "forget", [
      this.name,
      term,
    ]);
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

  /** Accept `term` in place of a suggestion whose boundary was wrong. */
  replace(wrong, term) {
    const { name } = this;
    if (term.toLowerCase() === wrong.toLowerCase()) return this.answer("accept", [wrong]);
    return this.apply(
      [change("reject", [name, wrong]), change("accept", [name, term])],
      [this.reversalFor(term), change("forget", [name, wrong])],
      [wrong, term],
    );
  }

  skip(terms = this.targets) {
    const current = this.focus?.term;
    terms.forEach((term) => this.skipped.delete(term));
    this.history.push({
      restore: () => (terms.forEach((term) => this.skipped.delete(term)), (this.current = current)),
    });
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
}
