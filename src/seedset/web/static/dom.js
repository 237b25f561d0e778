// Building elements. Strings only ever become text nodes, so no document's text can be markup.

const SVG = "http://www.w3.org/2000/svg";

function build(element, classes, children) {
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (name === "style") Object.assign(element.style, value);
      else if (name === "class") element.classList.add(...(value || "").split(" ").filter(Boolean));
      else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
    }
  }
  return fill(element, children);
}

/** `h("p.note", { title }, ...children)`. Children may be nested in arrays, and false ones are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, children);
}

export function svg(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const ICONS = {
  lists: "M9 6h11M9 12h11M9 18h11M4.500 6h.01M4.500 12h.01M4.500 18h.01",
  facts: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4.500 20c1-3.500 4-5 7.500-5s6.500 1.500 7.500 5",
  relations: "M4 8h15m-4-4 4 4-4 4M20 16H5m4-4-4 4 4 4",
  search: "M10.500 17a6.500 6.500 0 1 0 0-13 6.500 6.500 0 0 0 0 13zM20 20l-4.800-4.800",
  decisions: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM8 12.500l3 3 5-6",
  files: "M6 3h8l5 5v13H6zM14 3v5h5",
  export: "M12 4v11m-4.500-4.500L12 15l4.500-4.500M5 20h14",
  yes: "M5 12.500l4.500 4.500L19 7.500",
  no: "M6.500 6.500l11 11m0-11-11 11",
  plus: "M12 5v14M5 12h14",
  undo: "M9 5 4 10l5 5M4 10h11a4.500 4.500 0 0 1 0 9h-3",
  open: "M9 6l6 6-6 6",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** The address of a screen. It stays in the fragment, which the browser keeps to itself. */
export function address(screen, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#${screen}${query && `?${query}`}`;
}

export function go(screen, parameters) {
  if (location.hash === address(screen, parameters)) reload();
  else location.hash = address(screen, parameters);
}

export const reload = () => dispatchEvent(new Event("hashchange"));
