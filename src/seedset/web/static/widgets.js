// The pieces that several screens share.

import { call } from "./api.js";
import { fill, h, icon } from "./dom.js";

export const button = (label, onclick, kind = "", more = {}) =>
  h("button.button", { type: "button", class: kind, onclick, ...more }, label);

export const iconButton = (name, label, onclick, more = {}) =>
  h("button.square", { type: "button", class: name, title: label, "aria-label": label, onclick, ...more }, icon(name));

export const header = (title, text, ...actions) =>
  h("header.top", h("", h("h1", title), text && h("p", text)), actions.length > 0 && h(".row", actions));

export const empty = (name, title, text, ...more) => h(".empty", icon(name), h("h2", title), h("p", text), more);

export const field = (label, control, hint) => h(".field", h("span", label), control, hint && h("small", hint));

export const chip = (label, remove, kind = "", action = "Take back") =>
  h("span.chip", { class: kind }, h("bdi", label), remove && iconButton("no", `${action} ${label}`, remove));

export const meter = (value, low = value < 0.6) =>
  h(
    "span.meter",
    { class: low && "low" },
    h("i", h("b", { style: { width: `${100 * Math.max(0.03, Math.min(value, 1))}%` } })),
    value.toFixed(2),
  );

export const marked = (parts) =>
  parts.map(([text, kinds]) => (kinds ? h(kinds.includes("mark") ? "mark" : "span", { class: kinds }, text) : text));

export const basename = (doc) => doc.split(/[\\/]/).at(-1) || doc;

export const quote = (found) =>
  h(
    "figure.quote",
    h("blockquote", { dir: "auto" }, marked(found.parts)),
    h(
      "button.source",
      { type: "button", title: `Open ${found.doc}`, onclick: () => openDocument(found) },
      icon("files"),
      h("span", basename(found.doc), found.page && `, page ${found.page}`),
    ),
  );

/** A form whose errors show inside it, and which cannot be sent twice at once. */
export function form(submit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    const sender = event.target.querySelector("[type=submit]");
    sender.disabled = true;
    fill(problem);
    try {
      await submit();
    } catch (error) {
      if (error.name !== "AbortError") fill(problem, error.message);
    }
    sender.disabled = false;
  }
  return h("form.stack", { onsubmit }, children.slice(0, -1), problem, children.at(-1));
}

export const submitButton = (label, kind = "primary") => h("button.button", { type: "submit", class: kind }, label);

function modal(kind, title, ...children) {
  const box = h(
    "dialog",
    { class: kind, "aria-label": title, onclose: () => box.remove() },
    h(
      "header",
      h("h2", title),
      iconButton("no", "Close", () => box.close()),
    ),
    children,
  );
  box.addEventListener("mousedown", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

export function dialog(title, body, label, submit, kind) {
  const box = modal(
    "prompt",
    title,
    form(
      async () => (await submit(), box.close()),
      body,
      h(
        ".row.end",
        button("Cancel", () => box.close()),
        submitButton(label, kind),
      ),
    ),
  );
  box.querySelector("input:not([type=checkbox]), [type=submit]").focus();
}

/** Show a document at a quotation from it. */
export async function openDocument({ doc, span, marks }) {
  const body = h(".paper", { tabindex: 0 });
  async function load(reach, edge) {
    const { parts, before, after } = await call("document", { doc, span, marks, reach });
    const fromEnd = body.scrollHeight - body.scrollTop;
    const more = (side) => button("Show more", () => load(4 * reach, side));
    fill(body, before && more("start"), h("p", { dir: "auto" }, marked(parts)), after && more("end"));
    if (edge === "start") body.scrollTop = Math.max(body.scrollHeight - fromEnd - body.scrollHeight * 0.375 * after, 0);
  }
  await load(20000);
  modal("drawer", doc, body);
  body.focus();
  body.querySelector(".evidence")?.scrollIntoView({ block: "center" });
}

/** Run an action, and show its progress in `place` if it is slow. With `stoppable`, there is a button to stop it. */
export async function working(place, label, action, args, { signal, stoppable, quiet } = {}) {
  const stop = new AbortController();
  const [text, bar] = [h("span", `${label}…`), h("progress")];
  const box = h(".working", text, bar, stoppable && button("Stop", () => stop.abort(), "quiet"));
  function onProgress(progress) {
    const [step, done, total] = progress ?? ["Waiting for other work"];
    fill(text, `${step || label}…`);
    if (total && done < total) bar.value = done / total;
    else bar.removeAttribute("value");
  }
  const timer = setTimeout(() => place.append(box), 250);
  try {
    return await call(action, args, {
      onProgress,
      quiet,
      signal: AbortSignal.any([stop.signal, signal].filter(Boolean)),
    });
  } finally {
    clearTimeout(timer);
    box.remove();
  }
}

let comboCount = 0;

/** A text box that completes from the corpus. `pick` gets a chosen term, or what was typed when Enter is pressed. */
export function combo({ label, placeholder, namesOnly, value, pick }) {
  const id = `options${comboCount++}`;
  const list = h("ul.options", { id, role: "listbox", hidden: true });
  let [options, active, typing] = [[], -1, new AbortController()];

  function draw() {
    list.hidden = !options.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
    fill(
      list,
      options.map(([term, count], at) =>
        h(
          "li",
          {
            id: `${id}-${at}`,
            role: "option",
            "aria-selected": String(at === active),
            onmousedown: (event) => (event.preventDefault(), choose(term)),
          },
          h("bdi", term),
          h("small", `${count}×`),
        ),
      ),
    );
  }
  function close() {
    typing.abort();
    [options, active] = [[], -1];
    draw();
  }
  function choose(term) {
    input.value = term;
    close();
    pick?.(term, input);
  }
  async function oninput() {
    if (!input.value.trim()) return close();
    typing.abort();
    typing = new AbortController();
    active = -1;
    options = await call("complete", { typed: input.value, names_only: Boolean(namesOnly) }, { signal: typing.signal });
    draw();
  }
  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && options.length) {
      active = active < 0 && step < 0 ? options.length - 1 : (active + step + options.length) % options.length;
      draw();
    } else if (event.key === "Enter" && (active >= 0 || (pick && input.value.trim()))) {
      choose(options[active]?.[0] ?? input.value.trim());
    } else if (event.key === "Escape" && options.length) close();
    else return;
    event.preventDefault();
  }
  const input = h("input", {
    role: "combobox",
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
    placeholder,
    value,
    autocomplete: "off",
    spellcheck: "false",
    oninput,
    onkeydown,
    onblur: close,
  });
  return Object.assign(h(".combo", input, list), { input });
}

export const searchBox = (control) => h(".searchbox", icon("search"), control);

/** Accept and reject buttons. Pressing the one that is on takes the decision back. */
export const verdictButtons = (about, accepted, decide) =>
  h(
    ".verdict",
    [
      [true, "yes", "Accept"],
      [false, "no", "Reject"],
    ].map(([verdict, name, verb]) =>
      iconButton(name, `${verb} ${about}`, () => decide(accepted === verdict ? null : verdict), {
        "aria-pressed": String(accepted === verdict),
      }),
    ),
  );

export const verbOf = (accepted) => (accepted == null ? "forget" : accepted ? "accept" : "reject");
