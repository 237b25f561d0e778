// Scores by rank, answered and still to come, with the share lately accepted. Both fall as a list is used up.

import { counted, h, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, TOP] = [280, 110, 22, 6];
const RECENT = 10;
const BARS = 70;

export function chart(answers, ahead, runsOut) {
  const verdicts = answers.map(([, , accepted]) => accepted);
  const lately = (end) => verdicts.slice(Math.max(end - RECENT, 0), end);
  const share = (end) => lately(end).filter(Boolean).length / lately(end).length;
  const from = Math.max(answers.length - 50, 0);
  const past = answers.slice(from).map(([term, score, accepted]) => [score, accepted ? "yes" : "no", term]);
  const bars = [...past, ...(ahead ?? []).map((score) => [score, "ahead"])].slice(0, BARS);
  const step = (WIDTH - LEFT) / Math.max(bars.length, 30);
  const highest = Math.max(1, ...bars.map(([score]) => score));
  const y = (value) => TOP + (HEIGHT - TOP) * (1 - Math.max(0, value) / highest);
  const text = (x, at, anchor, label) => svg("text", { x, y: at, "text-anchor": anchor }, label);
  const points = past.map((_, at) => `${LEFT + (at + 0.4) * step},${y(share(from + at + 1))}`).join(" ");

  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT + 16}`, role: "img", "aria-label": "Score and acceptance by rank" },
    [0, 0.5, 1].map((value) => [
      svg("path.grid", { d: `M${LEFT} ${y(value)}H${WIDTH}` }),
      text(LEFT - 5, y(value) + 3, "end", `${value}`),
    ]),
    bars.map(([score, kind, term], at) => {
      const top = Math.min(y(score), HEIGHT - 2);
      return svg(
        "rect",
        { class: kind, x: LEFT + at * step, y: top, width: step * 0.75, height: HEIGHT - top, rx: 1 },
        svg("title", `${term ?? `Rank ${from + at + 1}`}: ${score.toFixed(2)}`),
      );
    }),
    svg("path.limit", { d: `M${LEFT} ${y(runsOut)}H${WIDTH}` }),
    svg("polyline.halo", { points }),
    svg("polyline.share", { points }),
    bars.length > 0 && [
      text(LEFT, HEIGHT + 13, "start", `${from + 1}`),
      text(LEFT + bars.length * step, HEIGHT + 13, "end", `${from + bars.length}`),
    ],
  );

  const likely = ahead?.filter((score) => score >= runsOut).length;
  const recent = lately(verdicts.length);
  const usedUp = likely === 0 || (recent.length === RECENT && share(verdicts.length) <= 0.1);
  const legend = [
    ["yes", "accepted"],
    ["no", "rejected"],
    ["ahead", "to come"],
    ["share", "share accepted"],
  ];
  return [
    picture,
    h(
      "p.legend",
      legend.map(([kind, label]) => h("span", h("i", { class: kind }), label)),
    ),
    ahead &&
      h(
        "p.outlook",
        h(
          "b",
          usedUp
            ? "This list looks used up. "
            : `${likely === ahead.length ? "At least " : ""}${counted(likely, "likely suggestion")} left. `,
        ),
        recent.length > 0 && `You accepted ${recent.filter(Boolean).length} of the last ${recent.length}.`,
      ),
  ];
}
