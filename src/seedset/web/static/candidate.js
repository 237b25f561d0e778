// One suggestion: a line of the queue or, when it is open, its sentences and the reasons for its rank.

import { counted, h } from "./dom.js";
import { button, chip, marked, meter, quote, verdictButtons } from "./widgets.js";

export const patternText = (pattern) =>
  pattern.replace(/^\^ /, "(start) ").replace(/ \$$/, " (end)").replace("@ENTITY", "___");

export function candidateRow(candidate, open, review) {
  const { term, score, quotes } = candidate;
  const line = h(
    ".line",
    { onclick: (event) => event.target.closest("button, input") || open || review.open(term) },
    h("input", {
      type: "checkbox",
      "aria-label": `Select ${term}`,
      checked: review.selected.has(term),
      onchange: () => review.select(term),
    }),
    h("bdi.term", term),
    h(
      "span.snippet",
      review.skipped.has(term) && h("span.tag", "skipped"),
      !open && quotes[0] && marked(near(quotes[0].parts)),
    ),
    meter(score, score < review.state.runs_out),
    !open && verdictButtons(term, null, (accepted) => review.answer(accepted ? "accept" : "reject", [term])),
  );
  return h("article.candidate", { class: open && "open" }, line, open && details(candidate, review));
}

/** A sentence from a few words before its term. */
function near([[text, kinds], ...rest]) {
  const words = text.trimStart().split(/\s+/);
  return [[kinds || words.length <= 5 ? text : `… ${words.slice(-4).join(" ")}`, kinds], ...rest];
}

function details(candidate, review) {
  const { term, quotes, count, sources, also_in: elsewhere } = candidate;
  const aliases = candidate.aliases.filter((alias) => alias.toLowerCase() !== term.toLowerCase());
  const patterns = candidate.patterns.filter((pattern) => !review.state.patterns.includes(pattern));
  const keyed = (label, key, onclick, kind) => button([label, h("kbd", { "aria-hidden": "true" }, key)], onclick, kind);
  const reason = (title, content) => [h("dt", title), h("dd", content)];
  return h(
    ".details",
    quotes.map(quote),
    h(
      "dl.reasons",
      candidate.like.length > 0 && reason("Most like", candidate.like.join(", ")),
      patterns.length > 0 &&
        reason(
          "Telling patterns",
          h(
            ".chips",
            patterns.map((pattern) =>
              chip(patternText(pattern), () => review.ban(pattern), "pattern", "Reject the pattern"),
            ),
          ),
        ),
      reason("Found", `${counted(count, "time")} in ${counted(sources, "document")}`),
      aliases.length > 0 && reason("Also written", aliases.join(", ")),
      elsewhere.length > 0 && reason("Also in the list", elsewhere.join(", ")),
    ),
    h(
      ".row",
      keyed("Accept", "A", () => review.answer("accept", [term]), "primary"),
      keyed("Reject", "R", () => review.answer("reject", [term]), "danger"),
      keyed("Skip", "S", () => review.skip([term])),
      keyed("Fix the words", "E", () => review.fix(candidate), "quiet"),
      button("Merge", () => review.merge(candidate), "quiet"),
    ),
  );
}
