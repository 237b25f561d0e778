// The frame: navigation, and the screen that the address names.

import { call, takeToken, toast } from "./api.js";
import { decisionsScreen } from "./decisions.js";
import { address, counted, fill, h, icon } from "./dom.js";
import { factsScreen } from "./facts.js";
import { exportScreen, filesScreen, searchScreen } from "./files.js";
import { listsScreen } from "./lists.js";
import { relationsScreen } from "./relations.js";
import { empty } from "./widgets.js";

const SCREENS = {
  lists: ["Lists", listsScreen],
  facts: ["Facts", factsScreen],
  relations: ["Relations", relationsScreen],
  search: ["Search", searchScreen],
  decisions: ["Decisions", decisionsScreen],
  files: ["Files", filesScreen],
  export: ["Export", exportScreen],
};

let leaving = new AbortController();

async function show() {
  takeToken();
  const [, asked, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const name = Object.hasOwn(SCREENS, asked) ? asked : "lists";
  leaving.abort();
  leaving = new AbortController();
  document.querySelector("dialog")?.close();
  document.title = `${SCREENS[name][0]} · seedset`;
  fill(
    document.querySelector("nav"),
    Object.entries(SCREENS).map(([screen, [title]]) =>
      h("a", { href: address(screen), "aria-current": screen === name && "page" }, icon(screen), h("span", title)),
    ),
  );
  const root = h(".screen");
  fill(document.querySelector("main"), root);
  try {
    await SCREENS[name][1](root, Object.fromEntries(new URLSearchParams(query)), leaving.signal);
    if (!document.querySelector("#workspace").firstChild) await describeWorkspace();
  } catch (error) {
    fill(root, h(".failed", empty("no", "This cannot be shown", error.message)));
  }
}

async function describeWorkspace() {
  const { name, documents } = await call("overview");
  fill(document.querySelector("#workspace"), h("b", name), counted(documents, "document"));
}

addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") toast(event.reason.message, { bad: true });
});
show();
