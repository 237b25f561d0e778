// The documents: searching them, those that could not be read, and downloading what was found in them.

import { call, toast } from "./api.js";
import { counted, fill, go, h, icon, reload } from "./dom.js";
import { basename, button, empty, header, openDocument, quote, searchBox, working } from "./widgets.js";

const HITS = 30;
const UNREAD = 100;
const TITLES = {
  html: "Report",
  csv: "Spreadsheet",
  jsonl: "JSON Lines",
  parquet: "Parquet",
  spacy: "spaCy patterns",
  conll: "CoNLL",
  docbin: "spaCy DocBin",
  neo4j: "Neo4j",
  graphml: "GraphML",
  turtle: "Turtle",
};

export async function searchScreen(root, { query }, signal) {
  const input = h("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Words, or a “phrase in quotes”",
    value: query,
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && go("search", { query: input.value.trim() }),
  });
  const body = h(".stack");
  fill(root, header("Search", "Find the documents that have all your words."), searchBox(input), body);
  input.focus();
  input.setSelectionRange(input.value.length, input.value.length);
  if (!query) return fill(body, empty("search", "Search your documents", "Capitals and accents do not matter."));

  async function load(top) {
    const hits = await working(body, "Searching", "search", { query, top }, { signal });
    fill(
      body,
      hits.length
        ? h(
            "section.card",
            hits.map(({ count, quotes }) =>
              h(
                "article.hit",
                h(
                  "h2",
                  h("button.title", { onclick: () => openDocument(quotes[0]) }, basename(quotes[0].doc)),
                  h("small", `${count} ${count === 1 ? "match" : "matches"}`),
                ),
                quotes.map(quote),
              ),
            ),
          )
        : empty("search", "No document has all these words", "Try fewer words, or another spelling."),
      hits.length === top &&
        h(
          "",
          button("Show more", () => load(3 * top)),
        ),
    );
  }
  await load(HITS).catch((error) => fill(body, empty("search", "That cannot be searched for", error.message)));
}

export async function filesScreen(root) {
  const { documents, sources, characters, skipped } = await call("overview");
  const figure = (number, label) => h(".card.pad", h("b", number.toLocaleString("en")), h("small", label));
  function group([reason, places]) {
    const rows = h("");
    const draw = (most) =>
      fill(
        rows,
        places.slice(0, most).map(({ place }) => h("p.unread", place)),
        places.length > most &&
          h(
            ".unread",
            button(`Show more of the other ${places.length - most}`, () => draw(5 * most)),
          ),
      );
    draw(UNREAD);
    return h("section.card", h("h2.pad", reason[0].toUpperCase() + reason.slice(1), h("small", places.length)), rows);
  }
  fill(
    root,
    header("Files", ["To read more, or mended ones, run ", h("code", "seedset add FOLDER"), ". Your decisions stay."]),
    h(
      ".figures",
      figure(documents, "documents read"),
      figure(documents - sources, "copies, counted once"),
      figure(characters, "characters of text"),
      figure(skipped.length, "not read"),
    ),
    skipped.length
      ? [h("h2.section", "Not read, by reason"), [...Map.groupBy(skipped, ({ reason }) => reason)].map(group)]
      : empty("decisions", "Every file was read", "Any that cannot be will be listed here, with the reason."),
  );
}

export async function exportScreen(root) {
  const {
    formats,
    extracted: [done, total],
  } = await call("exports");
  const onlyAccepted = h("input", { type: "checkbox" });
  const status = h("");

  const once =
    (work) =>
    async ({ currentTarget }) => {
      currentTarget.disabled = true;
      await work(currentTarget).finally(() => (currentTarget.disabled = false));
    };
  const download = (format) =>
    once(async (pressed) => {
      const file = await working(pressed.parentNode, "Writing", "export", {
        format,
        status: onlyAccepted.checked ? ["accepted"] : [],
      });
      const link = h("a", { href: URL.createObjectURL(file), download: file.name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    });
  const extract = once(async () => {
    toast(`Found ${counted(await working(status, "Finding facts", "extract", {}, { stoppable: true }), "fact")}.`);
    if (status.isConnected) reload();
  });
  fill(
    root,
    header(
      "Export",
      "Take your lists and facts with you, each with its evidence.",
      h("label.row", onlyAccepted, "Only what I accepted"),
    ),
    done < total &&
      h(
        "section.card.pad.stack.tight",
        h(
          ".row.notice",
          h(
            "p.grow",
            h("b", `${counted(total - done, "document")} not yet searched for facts. `),
            h("span.faint", "Search them to export all their facts. You can stop, and go on later."),
          ),
          button("Find all facts", extract, "primary"),
        ),
        status,
      ),
    h(
      ".tiles",
      Object.keys({ ...TITLES, ...formats })
        .filter((name) => name in formats)
        .map((name) =>
          h(
            "section.card.tile",
            h("h3", TITLES[name] ?? name),
            h("p", `${formats[name]}.`),
            button([icon("export"), "Download"], download(name), "", { "aria-label": `Download ${name}` }),
          ),
        ),
    ),
  );
}
