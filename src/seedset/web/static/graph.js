// An entity's neighbourhood as a tree that spreads left and right. Each node has a row, so labels never overlap.

import { h, svg } from "./dom.js";

const [HALF, ROW, HUB] = [225, 38, 38];
const MOST = 18;
const MOST_SECOND = 6;

const short = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

/** One node for each entity, however many facts lead to it, the surest first. */
function neighbours(facts, most, known = []) {
  const kept = facts
    .toSorted((a, b) => b.confidence - a.confidence)
    .filter(({ entity, accepted, object }) => entity && accepted !== false && !known.includes(object));
  return [...Map.groupBy(kept, ({ object }) => object).values()]
    .slice(0, most)
    .map((some) => ({ fact: some.find(({ open }) => open) ?? some[0], labels: some.map(({ label }) => label) }))
    .sort((a, b) => a.labels[0].localeCompare(b.labels[0]));
}

export function graph(name, facts, follow) {
  const near = neighbours(facts, MOST);
  if (!near.length) return h("p.outlook", "None of these facts leads to another person, organisation or place.");
  const known = near.map(({ fact }) => fact.object);
  const [edges, nodes] = [[], []];

  function place({ fact, labels }, path, x, y, onclick) {
    const onkeydown = (event) => event.key === "Enter" && onclick?.();
    const control = onclick && {
      role: "button",
      tabindex: 0,
      "aria-label": `Follow ${fact.object}`,
      onclick,
      onkeydown,
    };
    const [side, room] = [Math.sign(x), Math.floor((HALF - Math.abs(x)) / 7.4)];
    edges.push(svg("path.edge", { class: fact.accepted && "sure", d: path }));
    nodes.push(
      svg(
        "g.node",
        { class: fact.type, transform: `translate(${x} ${y})`, "text-anchor": side < 0 ? "end" : "start", ...control },
        svg("title", `${labels.join(", ")}: ${fact.object}`),
        svg("circle", { r: onclick ? 7 : 5 }),
        svg("text", { x: 12 * side, y: -1 }, short(fact.object, room)),
        svg("text.label", { x: 12 * side, y: 12 }, short(labels[0], room + 4)),
      ),
    );
  }

  const half = Math.floor(near.length / 2);
  const heights = [near.slice(0, half), near.slice(half)].map((column, right) => {
    const next = column.map(({ fact }) => (fact.open ? neighbours(fact.next ?? [], MOST_SECOND, known) : []));
    const rows = column.length + next.flat().length;
    const [side, step] = [right ? 1 : -1, rows < 5 ? 1.4 * ROW : ROW];
    let y = (-(rows - 1) * step) / 2;
    column.forEach((node, at) => {
      const [x, top] = [72 * side, y];
      place(node, `M0 0C${x * 0.7} 0 ${x * 0.3} ${y} ${x} ${y}`, x, y, () => follow(node.fact));
      for (const leaf of next[at]) {
        y += step;
        place(leaf, `M${x} ${top}V${y - 12}q0 12 ${12 * side} 12h${8 * side}`, x + 20 * side, y);
      }
      y += step;
    });
    return rows * step;
  });

  const words = name.split(/\s+/);
  const lines = words.length > 3 ? [...words.slice(0, 2), "…"] : words;
  const height = Math.max(...heights, 2 * HUB) + 16;
  return svg(
    "svg.graph",
    {
      viewBox: `${-HALF} ${-height / 2} ${2 * HALF} ${height}`,
      role: "group",
      "aria-label": `What ${name} is linked to`,
    },
    edges,
    nodes,
    svg(
      "g.hub",
      svg("title", name),
      svg("circle", { r: HUB }),
      lines.map((line, at) => svg("text", { y: 4 + 14 * (at - (lines.length - 1) / 2) }, short(line, 10))),
    ),
  );
}
