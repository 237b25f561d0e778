// Talking to the server: this launch's token, long work with progress, and decisions that can be undone.

import { h, icon } from "./dom.js";

export function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  localStorage.setItem("token", location.hash.slice("#token=".length));
  history.replaceState(null, "", "#lists");
}

async function request(method, path, body) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("seedset has stopped, so that was not done. Start it again with `seedset review`.");
  });
  const name = response.headers.get("Content-Disposition")?.match(/filename="?([^";]+)/)[1];
  if (name) return { result: new File([await response.blob()], name) };
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** Run an action to its end. Aborting `signal` cancels it. */
export async function call(action, args = {}, { onProgress, signal, quiet } = {}) {
  let reply = await request("POST", action, args);
  while (reply.job) {
    onProgress?.(reply.progress);
    reply = await request(signal?.aborted ? "DELETE" : "GET", `jobs/${reply.job}`);
  }
  signal?.throwIfAborted();
  if (!quiet) reply.notes?.forEach((note) => toast(note));
  return reply.result;
}

export function toast(message, { bad, undo } = {}) {
  const onclick = () => (box.remove(), undo());
  const box = h(
    ".toast",
    { class: bad && "bad" },
    h("span", message),
    undo && h("button", { onclick }, "Undo"),
    h("button", { "aria-label": "Dismiss", onclick: () => box.remove() }, icon("no")),
  );
  const shelf = document.querySelector("#toasts");
  if (undo || shelf.children.length > 2) shelf.replaceChildren();
  shelf.append(box);
  if (!bad) setTimeout(() => box.remove(), 8000);
}

export const change = (verb, args, options = {}) => ({ verb, args, options });

let saving = Promise.resolve();

/** Save changes, all or none, after those that were made before them. */
export function save(...changes) {
  const saved = saving.then(() => call("decide", { changes }));
  saving = saved.catch(() => {});
  return saved;
}

/** The change that takes back a row of `decisions`. */
export function reversal({ kind, name, value, of }) {
  if (kind === "merge" || kind === "split") return change("restore", [value]);
  return kind === "pattern" ? change("forget", [name], { patterns: [value] }) : change("forget", [name, value], { of });
}
