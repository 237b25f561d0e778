// Teaching a relation from examples, and correcting the pairs that it finds.

import { call, change, save } from "./api.js";
import { address, counted, fill, go, h, icon, reload } from "./dom.js";
import {
  button,
  chip,
  combo,
  empty,
  field,
  form,
  header,
  meter,
  quote,
  submitButton,
  verbOf,
  verdictButtons,
  working,
} from "./widgets.js";

const spoken = (name) => name.replaceAll("_", " ");
const namesSubject = ({ parts }) => parts.some(([, kinds]) => kinds.includes("subject"));
const pairText = ([subject, object]) => `${subject} → ${object}`;

export async function relationsScreen(root, { name }) {
  if (name) return showRelation(root, await call("relation", { name }));
  const relations = await call("relations");
  fill(
    root,
    header("Relations", "Teach a link of your own, such as who acquired whom, from a few pairs."),
    lesson(),
    relations.length > 0 && [
      h("h2.section", "Your relations"),
      h(
        ".tiles",
        relations.map(({ name, examples, says, pairs }) =>
          h(
            "a.card.tile",
            { href: address("relations", { name }) },
            h("h3", spoken(name)),
            h("p.clamp", examples.map(pairText).join(", ") || says),
            h("small", `${counted(pairs.length, "pair")} found`),
          ),
        ),
      ),
    ],
  );
}

function lesson() {
  const name = h("input", { "aria-label": "Name", placeholder: "acquired", required: true, autocomplete: "off" });
  const says = h("input", { "aria-label": "Sentence", placeholder: "A acquired B.", autocomplete: "off" });
  const [rows, status, pairs] = [h(".stack.tight"), h(".grow"), []];
  function addPair() {
    const boxes = ["A", "B"].map((role) =>
      combo({ label: `${role} of example ${pairs.length + 1}`, placeholder: role }),
    );
    pairs.push(boxes);
    rows.append(h(".example", boxes[0], icon("open"), boxes[1]));
  }
  async function teach() {
    const examples = pairs
      .map((boxes) => boxes.map(({ input }) => input.value.trim()))
      .filter((pair) => pair.some(Boolean));
    if (examples.flat().includes(""))
      throw new Error("An example lacks one of its two sides. Fill it in, or clear both.");
    if (!examples.length && !says.value.trim()) throw new Error("Give some pairs, a sentence, or both.");
    // The last A, since a sentence may also begin with that article.
    const sentence = says.value
      .trim()
      .replace(/\bA\b(?!.*\bA\b)/, "{subject}")
      .replace(/\bB\b/, "{object}");
    if (sentence && !(sentence.includes("{subject}") && sentence.includes("{object}"))) {
      throw new Error("Write A and B in the sentence, as in “A acquired B.”");
    }
    const args = { name: name.value, examples, says: sentence || null };
    const learned = await working(status, "Learning", "learn", args, { stoppable: true });
    if (status.isConnected) go("relations", { name: learned });
  }
  [1, 2, 3].forEach(addPair);
  return h(
    "section.card.pad",
    h("h2", "Teach a relation"),
    form(
      teach,
      h(
        ".pair",
        field("Name", name),
        field("In a sentence (optional)", says, "Write A and B for the two sides. This is slower, and more precise."),
      ),
      field("Pairs that your documents state", rows),
      h(".row", submitButton("Find more pairs"), button([icon("plus"), "Another pair"], addPair, "quiet"), status),
    ),
  );
}

function showRelation(root, { name, examples, says, pairs }) {
  const [rows, status] = [h("section.card.facts"), h("")];
  async function decide(pair, verdict) {
    await save(change(verbOf(verdict), [name, pair.object], { of: pair.subject }));
    pair.accepted = verdict;
    draw();
  }
  async function learnAgain({ currentTarget }) {
    currentTarget.disabled = true;
    await working(status, "Learning", "learn", { name }, { stoppable: true }).finally(
      () => (currentTarget.disabled = false),
    );
    if (status.isConnected) reload();
  }
  const entity = (term) => h("a.term", { href: address("facts", { name: term }) }, term);
  const draw = () =>
    fill(
      rows,
      pairs.map((pair) =>
        h(
          "article.fact.slot",
          { class: pair.accepted === false && "struck" },
          h(
            ".line",
            entity(pair.subject),
            h("span.tag", spoken(name)),
            entity(pair.object),
            h(".grow"),
            meter(pair.confidence),
            verdictButtons(pairText([pair.subject, pair.object]), pair.accepted, (verdict) => decide(pair, verdict)),
          ),
          pair.quotes.slice(0, namesSubject(pair.quotes[0]) ? 1 : 2).map(quote),
        ),
      ),
      !pairs.length &&
        empty(
          "relations",
          "No more pairs were found",
          "Teach it under another name with other examples, or add documents.",
        ),
    );
  draw();
  fill(
    root,
    header(
      [h("a", { href: address("relations") }, "Relations"), icon("open"), spoken(name)],
      `${counted(pairs.length, "pair")}. Accept and reject some, then learn again to improve the rest.`,
      button("Learn again", learnAgain, "primary"),
    ),
    status,
    h(
      ".chips.taught",
      h("small", "Taught with"),
      examples.map((pair) => chip(pairText(pair), null, "yes")),
      says && chip(says.replace("{subject}", "A").replace("{object}", "B")),
    ),
    rows,
  );
}
