// The lists that the workspace keeps, and starting a new one.

import { call } from "./api.js";
import { address, counted, fill, go, h } from "./dom.js";
import { reviewList } from "./review.js";
import { chip, combo, field, form, header, submitButton, working } from "./widgets.js";

export async function listsScreen(root, { name }, signal) {
  if (name) return reviewList(root, name, signal);
  call("complete", { typed: "" }, { signal }).catch(() => {}); // This loads the index before anything is typed.
  const { lists } = await call("overview");
  fill(
    root,
    header("Lists", "Name a few things of one kind, and seedset finds the others in your documents."),
    newList(!lists.length, signal),
    lists.length ? [h("h2.section", "Your lists"), h(".tiles", lists.map(tile))] : steps(),
  );
}

const tile = ({ name, seeds, negatives }) =>
  h(
    "a.card.tile",
    { href: address("lists", { name }) },
    h("h3", name),
    h("p.clamp", seeds.slice(0, 20).join(", ")),
    h("small", `${counted(seeds.length, "member")} · ${negatives.length} rejected`),
  );

const steps = () =>
  h(
    "ol.steps",
    [
      ["Give examples", "Three are usually enough. They are completed from your own documents as you type."],
      ["Answer yes or no", "Each suggestion comes with its sentences. Each answer is saved, and ranks the rest again."],
      ["Take the list with you", "Export it as a spreadsheet, as patterns for your tools, or as a report to send."],
    ].map(([title, text]) => h("li", h("h3", title), h("p", text))),
  );

function newList(first, signal) {
  const seeds = new Set();
  const name = h("input", { "aria-label": "Name", placeholder: "drug", required: true, autocomplete: "off" });
  const [chips, status] = [h(".chips"), h(".grow")];
  const draw = () =>
    fill(
      chips,
      [...seeds].map((seed) => chip(seed, () => (seeds.delete(seed), draw()), "yes", "Remove")),
    );
  function pick(term, input) {
    seeds.add(term);
    input.value = "";
    draw();
  }
  const box = combo({ label: "Examples", placeholder: "Type an example and press Enter", pick });
  async function start() {
    // Completion had no term for this, so a comma in it is likely to separate several.
    box.input.value
      .split(/[,;] /)
      .filter((term) => term.trim())
      .forEach((term) => pick(term.trim(), box.input));
    if (!seeds.size) throw new Error("Give at least one example, as your documents spell it.");
    const args = { name: name.value, seeds: [...seeds] };
    go("lists", { name: await working(status, "Growing the list", "start_list", args, { signal }) });
  }
  if (first) queueMicrotask(() => name.focus());
  return h(
    "section.card.pad",
    h("h2", first ? "Start your first list" : "Start a list"),
    form(
      start,
      h(".pair", field("Name", name), field("Examples", h(".tokens", chips, box))),
      h(".row", submitButton("Find more like these"), status),
    ),
  );
}
