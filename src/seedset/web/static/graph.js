// An entity's neighbourhood as a radial tree: its facts on an inner ring, and followed ones' facts on an outer.

import { h, svg } from "./dom.js";

const MOST = 14;
const MOST_SECOND = 6;

const short = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

/** One node for each entity, however many facts lead to it, the surest first. */
function neighbours(facts, most, known = []) {
  const kept = facts.filter(({ entity, accepted, object }) => entity && accepted !== false && !known.includes(object));
  return [...Map.groupBy(kept, ({ object }) => object).values()]
    .sort(([a], [b]) => b.confidence - a.confidence).slice(0, most)
    .map((some) => ({ fact: some.find(({ open }) => open) ?? some[0], labels: some.map(({ label }) => label) }))
    .sort((a, b) => a.labels[0].localeCompare(b.labels[0]));
}

export function graph(name, facts, follow) {
  const ring = neighbours(facts, MOST);
  if (!ring.length) return h("p.outlook", "None of these facts leads to another person, organisation or place.");
  const known = ring.map(({ fact }) => fact.object);
  for (const node of ring) node.next = node.fact.open ? neighbours(node.fact.next ?? [], MOST_SECOND, known) : [];
  const deep = ring.some(({ next }) => next.length);
  const width = ({ next }) => Math.max(1, next.length * 0.55);
  const unit = (2 * Math.PI) / ring.reduce((sum, node) => sum + width(node), 0);
  const at = (angle, radius) => [Math.sin(angle) * radius, -Math.cos(angle) * radius * 0.95];
  const [edges, nodes, heights] = [[], [], [0]];

  function place({ fact, labels }, from, [x, y], onclick) {
    edges.push(svg("path.edge", { class: fact.accepted && "sure", d: `M${from}L${x},${y}` }));
    heights.push(y);
    const onkeydown = (event) => event.key === "Enter" && onclick?.();
    const top = y < -10 ? -25 : 20;
    nodes.push(svg("g.node", { class: fact.type, transform: `translate(${x} ${y})`, onclick, onkeydown,
      ...(onclick && { role: "button", tabindex: 0, "aria-label": `Follow ${fact.object}` }) },
      svg("title", `${labels.join(", ")}: ${fact.object}`), svg("circle", { r: onclick ? 7.5 : 5 }),
      svg("text", { y: top }, short(fact.object, 20)), svg("text.label", { y: top + 12 }, short(labels[0], 22))));
  }
  let angle = 0.35 - (width(ring[0]) * unit) / 2;
  ring.forEach((node, number) => {
    const middle = angle + (width(node) * unit) / 2;
    // On a crowded ring, every other node stands further in, to leave room for the labels.
    const point = at(middle, (deep ? 115 : 150) - (ring.length > 8 && number % 2 ? (deep ? 25 : 52) : 0));
    place(node, [0, 0], point, () => follow(node.fact));
    const spread = Math.min(0.55 * unit, 0.5);
    node.next.forEach((leaf, order) => place(leaf, point, at(middle + (order - (node.next.length - 1) / 2) * spread, order % 2 ? 185 : 215)));
    angle += width(node) * unit;
  });
  const [half, top, bottom] = [deep ? 270 : 215, Math.min(...heights) - 45, Math.max(...heights) + 45];
  return svg("svg.graph", { viewBox: `${-half} ${top} ${2 * half} ${bottom - top}`, role: "group", "aria-label": `What ${name} is linked to` },
    edges, nodes, svg("g.node.centre", svg("circle", { r: 11 }), svg("text", { y: 27 }, short(name, 26))));
}
