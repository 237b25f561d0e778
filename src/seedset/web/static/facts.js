// An entity's profile: its facts with their evidence, second hops, its graph, its aliases and namesakes.

import { call, change, reversal, save, toast } from "./api.js";
import { decisionRow } from "./decisions.js";
import { address, counted, fill, go, h, icon, reload } from "./dom.js";
import { graph } from "./graph.js";
import {
  button,
  combo,
  dialog,
  empty,
  field,
  header,
  marked,
  meter,
  quote,
  searchBox,
  verbOf,
  verdictButtons,
  working,
} from "./widgets.js";

const TYPES = { per: "Person", org: "Organisation", gpe: "Place" };

export async function factsScreen(root, { name, doc }, signal) {
  const box = combo({
    label: "Name",
    placeholder: "A person, organisation or place",
    namesOnly: true,
    value: name,
    pick: (picked) => go("facts", { name: picked }),
  });
  const body = h(".stack");
  fill(
    root,
    !name && header("Facts", "What your documents say about someone, with the sentences that say it."),
    searchBox(box),
    body,
  );
  if (name) return new Profile(body, name, doc, signal).load();
  box.input.focus();
  const common = h(".chips.centred");
  fill(
    body,
    empty(
      "facts",
      "Look up a name",
      "Birthplaces, employers, founders, family and more. Start with a name that your documents often use:",
      common,
    ),
  );
  call("complete", { typed: "", names_only: true }, { signal }).then((names) =>
    fill(
      common,
      names.map(([term]) => h("a.chip", { href: address("facts", { name: term }) }, term)),
    ),
  );
}

class Profile {
  constructor(body, name, doc, signal) {
    Object.assign(this, { body, name, doc, signal, status: h("") });
  }

  ask(place, name, doc) {
    return working(place, `Reading about ${name}`, "profile", { name, doc }, { signal: this.signal, quiet: true });
  }

  async load() {
    fill(this.body, this.status);
    Object.assign(this, await this.ask(this.status, this.name, this.doc));
    this.draw();
  }

  draw() {
    const { name, facts, decisions, doc } = this;
    const docs = new Set(facts.flatMap(({ quotes }) => quotes.map((found) => found.doc)));
    const about = [TYPES[this.type], `${counted(facts.length, "fact")} from ${counted(docs.size, "document")}`];
    const corrections =
      decisions.length > 0 &&
      h(
        "section.card",
        h("h2.pad", "Your corrections"),
        decisions.map((row) =>
          decisionRow(row, () =>
            save(reversal(row)).then(() => (row.kind === "split" ? go("facts", { name: row.name }) : reload())),
          ),
        ),
      );
    fill(
      this.body,
      header(
        h("bdi", name),
        [
          about.filter(Boolean).join(" · "),
          doc && [" · as meant in one document (", h("a", { href: address("facts", { name }) }, "see all"), ")"],
        ],
        button("Merge an alias", () => this.merge()),
        button("Split off a namesake", () => this.split(), "", { disabled: docs.size < 2 }),
      ),
      facts.length
        ? h(
            ".columns.even",
            h("section.card.facts", this.rows(name, facts)),
            h(
              ".stack.sticky",
              h(
                "section.card.pad",
                h("h2", "Neighbourhood"),
                graph(name, facts, (fact) => this.follow(fact)),
                h("small", "Click a name to see what it is linked to."),
              ),
              corrections,
            ),
          )
        : [
            empty(
              "search",
              "No facts were found",
              "Check the spelling, try a shorter form of the name, or read what the documents say.",
              h("a.button", { href: address("search", { query: name }) }, "Search the documents"),
            ),
            corrections,
          ],
    );
  }

  rows(subject, facts, nested = false) {
    return [...Map.groupBy(facts, ({ label }) => label)].map(([label, some]) =>
      h(
        ".slot",
        h("h3", label),
        some.map((fact) => this.row(subject, fact, nested)),
      ),
    );
  }

  row(subject, fact, nested) {
    const { object, quotes, accepted } = fact;
    const link = address("facts", { name: object, doc: quotes[0].doc });
    const shown = fact.unfolded ? quotes : quotes.slice(0, 1);
    return h(
      "article.fact",
      { class: accepted === false && "struck" },
      h(
        ".line",
        fact.entity ? h("a.term", { href: link }, object) : h("bdi.term", object),
        fact.rival && h("span.tag.warn", "sources disagree"),
        fact.entity &&
          !nested &&
          h(
            "button.hop",
            {
              "aria-expanded": String(Boolean(fact.open)),
              "aria-label": `Facts about ${object}`,
              onclick: () => this.follow(fact),
            },
            "Follow",
            icon("open"),
          ),
        h(".grow"),
        meter(fact.confidence),
        verdictButtons(object, accepted, (verdict) => this.decide(subject, fact, verdict)),
      ),
      shown.map(quote),
      quotes.length > shown.length &&
        h(
          "button.more",
          { onclick: () => ((fact.unfolded = true), this.draw()) },
          `${counted(quotes.length - 1, "more sentence")}`,
        ),
      fact.open &&
        h(
          ".second",
          !fact.next
            ? fact.status
            : fact.next.length
              ? this.rows(object, fact.next, true)
              : h("small", `Nothing more was found about ${object}.`),
        ),
    );
  }

  async follow(fact) {
    fact.open = !fact.open;
    const unasked = !fact.status;
    fact.status ??= h("");
    this.draw();
    if (!unasked) return;
    const { facts } = await this.ask(fact.status, fact.object, fact.quotes[0].doc);
    fact.next = facts.filter(({ object }) => object.toLowerCase() !== this.name.toLowerCase());
    this.draw();
  }

  async decide(subject, fact, verdict) {
    await save(change(verbOf(verdict), [fact.slot, fact.object], { of: subject }));
    fact.accepted = verdict;
    this.draw();
  }

  merge() {
    const box = combo({ label: "Other name", namesOnly: true });
    dialog(
      "Merge an alias",
      field(`Another name for ${this.name}`, box, "What the documents say under either name will count for both."),
      "Merge",
      async () => {
        const alias = box.input.value;
        await save(change("merge", [this.name, alias]));
        toast(`Merged “${alias}” into “${this.name}”.`, { undo: () => save(change("restore", [alias])).then(reload) });
        reload();
      },
    );
  }

  split() {
    const quotes = Map.groupBy(
      this.facts.flatMap((fact) => fact.quotes),
      ({ doc }) => doc,
    );
    const choices = h(
      ".choices",
      [...quotes].map(([doc, [found]]) =>
        h(
          "label",
          h("input", { type: "checkbox", value: doc }),
          h("span", h("b", doc), h("span.clamp", marked(found.parts))),
        ),
      ),
    );
    const input = h("input", { "aria-label": "The namesake's name", value: `${this.name} (2)`, required: true });
    dialog(
      "Split off a namesake",
      [field(`Which documents are about another ${this.name}?`, choices), field("Call that one", input)],
      "Split",
      async () => {
        const docs = [...choices.querySelectorAll(":checked")].map(({ value }) => value);
        if (!docs.length) throw new Error("Tick the documents that are about the namesake.");
        await save(change("split", [this.name, input.value, ...docs]));
        go("facts", { name: this.name });
      },
    );
  }
}
