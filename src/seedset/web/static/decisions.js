// Everything that was decided, each with a way to take it back.

import { call, reversal, save } from "./api.js";
import { patternText } from "./candidate.js";
import { address, fill, h, icon } from "./dom.js";
import { button, empty, header, searchBox } from "./widgets.js";

const GROUPS = { term: "Terms", pattern: "Patterns", fact: "Facts", merge: "Aliases", split: "Namesakes" };
const SHOWN = 200;

function wording({ kind, name, value, of, docs }) {
  const link = (screen, to) => h("a", { href: address(screen, { name: to }) }, to);
  const faint = (text) => h("span.faint", ` ${text} `);
  if (kind === "fact") return [link("facts", of), faint(name.replace(/^\w+:/, "").replaceAll("_", " ")), h("b", value)];
  if (kind === "merge") return [h("b", value), faint("is another name for"), link("facts", name)];
  if (kind === "split") return [link("facts", value), faint(`is the ${name} of ${docs.join(", ")}`)];
  return [h("b", kind === "pattern" ? patternText(value) : value), faint("in"), link("lists", name)];
}

export const decisionRow = (row, undo) =>
  h(
    ".decision",
    h("span.tag", { class: { accepted: "yes", rejected: "no" }[row.verdict] }, row.verdict),
    h("span.grow", wording(row)),
    button([icon("undo"), "Undo"], undo, "quiet", { "aria-label": `Undo ${row.value}` }),
  );

export async function decisionsScreen(root) {
  let rows = await call("decisions");
  const body = h(".stack");
  const filter = h("input", {
    type: "search",
    "aria-label": "Filter",
    placeholder: "Filter by name or term",
    oninput: draw,
  });
  async function undo(row) {
    await save(reversal(row));
    rows = await call("decisions");
    draw();
  }
  function draw() {
    const kept = rows.filter(({ name, value, of, verdict }) =>
      [name, value, of, verdict].join(" ").toLowerCase().includes(filter.value.toLowerCase()),
    );
    fill(
      body,
      [...Map.groupBy(kept, ({ kind }) => kind)].map(([kind, some]) =>
        h(
          "section.card",
          h("h2.pad", GROUPS[kind], h("small", some.length)),
          some.slice(0, SHOWN).map((row) => decisionRow(row, () => undo(row))),
          some.length > SHOWN && h("p.pad.faint", `Filter to see the other ${some.length - SHOWN}.`),
        ),
      ),
      !kept.length &&
        (rows.length
          ? empty("search", "No decision matches", "Try fewer letters.")
          : empty(
              "decisions",
              "Nothing is decided yet",
              "What you accept, reject, merge or split will be listed here.",
            )),
    );
  }
  fill(
    root,
    header("Decisions", "Your answers outrank the models, and stay when documents are added."),
    rows.length > 0 && searchBox(filter),
    body,
  );
  draw();
}
