// Builds elements and formats figures. Text goes in only as text nodes, never as markup.

const report = JSON.parse(document.getElementById("data").textContent);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  return put(node, children);
}

/** Replaces what is in a node. Children may be nested in lists; false, null and "" are left out. */
function put(node, ...children) {
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  node.replaceChildren(...kept);
  return node;
}

/** `el("td.figure", {title: "…"}, children…)`. The attributes may be left out. */
function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return filled(node, attributes, rest);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const byId = (id) => document.getElementById(id);
const whole = (n) => n.toLocaleString("en");
const fixed = (x, digits = 3) => (x == null ? "–" : x.toFixed(digits));
const signed = (x) => (x <= -0.0005 ? "−" : "+") + Math.abs(x).toFixed(3);
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const bar = (share) => el("span.bar", { "--share": share, "aria-hidden": "true" });

/** A table. A heading that starts with a space stands over figures. */
function table(headings, rows) {
  const heads = headings.map((text) => el(text[0] === " " ? "th.figure" : "th", text.trim()));
  return el("div.scroll", el("table", el("thead", el("tr", heads)), el("tbody", rows)));
}

/** A button that lists the dialogs with a mark, which names the turns behind a figure. */
function drill(mark, title, ...children) {
  const attributes = { title: `Show the dialogs: ${title}`, onclick: () => showMarked(mark, title) };
  return el("button.link", attributes, children);
}
