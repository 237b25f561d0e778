// The screen on which one list is reviewed, and its keys.

import { call, change, toast } from "./api.js";
import { fixBoundary } from "./boundary.js";
import { candidateRow, patternText } from "./candidate.js";
import { chart } from "./chart.js";
import { address, counted, fill, go, h, icon } from "./dom.js";
import { Queue } from "./queue.js";
import { button, chip, combo, dialog, empty, field, header } from "./widgets.js";

export async function reviewList(root, name, signal) {
  const review = new Review(name, await call("list_state", { name }, { signal }), signal);
  fill(root, review.frame());
  addEventListener("keydown", (event) => review.press(event), { signal });
  signal.addEventListener("abort", () => review.changed && call("regrow", { name }, { quiet: true }));
  review.draw();
  await review.rank().catch((error) => signal.aborted || toast(error.message, { bad: true }));
}

class Review extends Queue {
  barBox = h(".bar");
  statusBox = h(".status");
  rowsBox = h(".rows");
  chartBox = h(".chart");
  membersBox = h(".members");
  othersBox = h(".others");
  summaryBox = h(".summary");

  frame() {
    const pick = (term, input) => this.add(term).then(() => (input.value = ""));
    const keys = [
      ["A", "accept"],
      ["R", "reject"],
      ["S", "skip"],
      ["E", "fix"],
      ["U", "undo"],
      ["X", "select"],
      ["↑↓", "move"],
    ];
    return [
      header(
        [h("a", { href: address("lists") }, "Lists"), icon("open"), h("bdi", this.name)],
        this.summaryBox,
        button("Rename", () => this.rename(), "quiet"),
        button("Delete", () => this.remove(), "quiet"),
      ),
      h(
        ".columns",
        h("section.card.queue", h(".toolbar", this.barBox, this.statusBox), this.rowsBox),
        h(
          ".stack",
          h("section.card.pad", h("h2", "Score by rank"), this.chartBox),
          h("section.card.pad", this.membersBox, combo({ label: "Add a member", placeholder: "Add a member", pick })),
          this.othersBox,
          h(
            "p.keys",
            keys.map(([key, does]) => h("span", h("kbd", key), does)),
          ),
        ),
      ),
    ];
  }

  draw() {
    const { shown, focus, state } = this;
    const chosen = shown.filter(({ term }) => this.selected.has(term)).length;
    const all = h("input", {
      type: "checkbox",
      "aria-label": "Select all",
      checked: chosen > 0,
      onchange: () => ((this.selected = new Set(chosen ? [] : shown.map(({ term }) => term))), this.draw()),
    });
    all.indeterminate = chosen > 0 && chosen < shown.length;
    fill(
      this.barBox,
      all,
      h("h2", chosen ? `${chosen} selected` : "Suggestions"),
      chosen > 0 && [
        button("Accept", () => this.answer("accept"), "primary"),
        button("Reject", () => this.answer("reject"), "danger"),
        button("Skip", () => this.skip()),
      ],
      button([icon("undo"), "Undo"], () => this.undo(), "quiet undo", { disabled: !this.history.length }),
    );
    fill(
      this.rowsBox,
      shown.map((candidate) => candidateRow(candidate, candidate === focus, this)),
      !this.candidates && Array.from({ length: 8 }, () => h(".skeleton")),
      this.candidates &&
        !shown.length &&
        !this.ranking &&
        empty("decisions", "Nothing is left to suggest", "Add another member, or more documents, to find others."),
    );
    this.rowsBox.ariaBusy = this.ranking || !this.candidates;
    fill(this.summaryBox, `${counted(state.accepted.length, "member")} · ${state.rejected.length} rejected`);
    fill(this.chartBox, chart(state.answers, this.candidates && shown.map(({ score }) => score), state.runs_out));

    const order = new Map(state.answers.map(([term], at) => [term, at]));
    const chips = (terms, verb, kind) =>
      h(
        ".chips.scroll",
        terms
          .toSorted((a, b) => (order.get(b) ?? -1) - (order.get(a) ?? -1))
          .map((term) => chip(term, () => this.forget(term, verb), kind)),
      );
    fill(this.membersBox, h("h2", "Members"), chips(state.accepted, "accept", "yes"));
    fill(
      this.othersBox,
      state.rejected.length + state.patterns.length > 0 &&
        h(
          "section.card.pad",
          h("h2", "Rejected"),
          chips(state.rejected, "reject", "no"),
          h(
            ".chips",
            state.patterns.map((pattern) => chip(patternText(pattern), () => this.ban(pattern, false), "pattern")),
          ),
        ),
    );
  }

  open(term) {
    this.current = term;
    this.draw();
    this.rowsBox.querySelector(".open")?.scrollIntoView({ block: "nearest" });
  }

  fix(candidate = this.focus) {
    if (candidate) fixBoundary(candidate, (term) => this.replace(candidate.term, term));
  }

  merge({ term }) {
    const box = combo({ label: "The name to keep", placeholder: this.state.accepted[0] });
    dialog(
      "Merge with another name",
      field(["“", term, "” is another name for"], box, "They will count as one thing, in lists and in facts."),
      "Merge",
      () => this.apply([change("merge", [box.input.value, term])], [change("restore", [term])], [term]),
    );
  }

  press(event) {
    if (event.target.matches("input:not([type=checkbox])") || document.querySelector("dialog")) return;
    const move = (step) => () => this.open((this.shown[this.shown.indexOf(this.focus) + step] ?? this.focus)?.term);
    const undo = () => this.undo();
    const keys =
      event.ctrlKey || event.metaKey || event.altKey
        ? { z: undo }
        : {
            a: () => this.answer("accept"),
            r: () => this.answer("reject"),
            s: () => this.skip(),
            e: () => this.fix(),
            x: () => this.select(),
            u: undo,
            j: move(1),
            k: move(-1),
            arrowdown: move(1),
            arrowup: move(-1),
          };
    const key = event.key.toLowerCase();
    if (!Object.hasOwn(keys, key)) return;
    event.preventDefault();
    if (!event.repeat || !"arx".includes(key)) keys[key]();
  }

  rename() {
    const input = h("input", { "aria-label": "New name", value: this.name, required: true });
    dialog("Rename the list", field("New name", input), "Rename", async () => {
      if (input.value !== this.name)
        go("lists", { name: await call("rename_list", { name: this.name, new_name: input.value }) });
    });
    input.select();
  }

  remove() {
    const answers = counted(this.state.accepted.length + this.state.rejected.length, "answer");
    dialog(
      "Delete the list?",
      h("p", `“${this.name}” and your ${answers} about it will be deleted. This cannot be undone.`),
      "Delete",
      () => call("delete_list", { name: this.name }).then(() => go("lists")),
      "danger",
    );
  }
}
