// Fixing where a term starts and ends, by clicking the words of its sentence.

import { fill, h } from "./dom.js";
import { dialog, field } from "./widgets.js";

export function fixBoundary({ term, quotes }, accept) {
  const pieces = (quotes[0]?.parts ?? [[term, "mark"]]).flatMap(([text, kinds]) =>
    [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)].map(({ segment, isWordLike }) => ({
      text: segment,
      word: isWordLike,
      marked: kinds.includes("mark"),
    })),
  );
  let first = pieces.findIndex(({ marked }) => marked);
  let last = pieces.findLastIndex(({ marked }) => marked);
  const input = h("input", { "aria-label": "Term", value: term, required: true });
  const sentence = h("p.words", { dir: "auto" });

  // A word outside the term extends it. One inside is dropped, with those between it and the nearer end.
  function toggle(at) {
    if (at < first) first = at;
    else if (at > last) last = at;
    else {
      const words = pieces.flatMap(({ word }, other) => (word && first <= other && other <= last ? [other] : []));
      if (words.length < 2) return;
      if (at - first < last - at) first = words[words.indexOf(at) + 1];
      else last = words[words.indexOf(at) - 1];
    }
    input.value = pieces
      .slice(first, last + 1)
      .map(({ text }) => text)
      .join("")
      .replace(/\s+/g, " ");
    draw();
    input.focus();
  }
  const draw = () =>
    fill(
      sentence,
      pieces.map(({ text, word }, at) => {
        const inside = first <= at && at <= last;
        return word
          ? h("button", { type: "button", "aria-pressed": String(inside), onclick: () => toggle(at) }, text)
          : h("span", { class: inside && "inside" }, text);
      }),
    );
  draw();
  dialog(
    "Fix the words",
    [
      field("Click words to add them to the term or to drop them", sentence),
      field("Term", input, `It is accepted in place of “${term}”.`),
    ],
    "Accept this term",
    () => accept(input.value.trim()),
  );
}
