// The small pieces that views are made of.

import { go, here, params, toPlace, toSymbol } from "./address.js";
import { h } from "./dom.js";

const AGES = [[86400, "d"], [3600, "h"], [60, "min"]];
const TYPING_MS = 150;

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
export const tag = (text, ...styles) => h("span.tag", { class: styles }, text);

function age(time) {
  const seconds = Date.now() / 1000 - time;
  const [size, unit] = AGES.find(([least]) => seconds >= least) ?? [];
  return size ? `${Math.floor(seconds / size)} ${unit} ago` : "just now";
}

export function ago(time) {
  const date = new Date(time * 1000);
  return Number.isNaN(time) ? null : h("time", { "data-time": time, title: date.toLocaleString() }, age(time));
}

setInterval(() => {
  for (const each of document.querySelectorAll("time")) each.textContent = age(each.dataset.time);
}, 20_000);

/** A sentence of the daemon's, which puts commands and names between backticks. */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? h("code", part) : part));

export const notes = (...replies) =>
  [...new Set(replies.flatMap((reply) => reply?.notes ?? []))].map((note) => h("p.note", prose(note)));

export const empty = (headline, advice = "", ...more) => h("div.empty", h("h2", headline), h("p", prose(advice)), more);

export const heading = (title, ...beside) => h("div.heading", h("h1", title), beside);

/** `title` may be an array, to put more in the card's top line. */
export function card(title, ...content) {
  const [name, ...beside] = [title].flat();
  return h("section.card", h("div.top", h("h2", name), beside), content);
}

export const list = (items) => h("ul.list", items.map((item) => h("li", item)));

export const count = (value) => h("span.count", number(value));

export function bar(done, total, label) {
  return h("progress", { value: total ? done : null, max: total || null, "aria-label": label });
}

/** A column is its title, or `{title, class}`. In a narrow window, the cells of a table that `stacks` wrap. */
export function table(columns, rows, { stacks = false } = {}) {
  const cell = (kind, content, place) => h(kind, { class: columns[place].class }, content);
  return h("div.scrolls", h("table", { class: stacks && "stacks" },
    h("thead", h("tr", columns.map((column, place) => cell("th", column.title ?? column, place)))),
    h("tbody", rows.map((row) => h("tr", row.map((content, place) => cell("td", content, place)))))));
}

export const localName = (id) => (id.includes("#") ? id.slice(id.indexOf("#") + 1) : id.split("/").at(-1));

export const symbolLink = (id, href = toSymbol(id)) => h("a.name", { href, title: id }, localName(id));

export const placeLink = (file, line, end) => h("a.place", { href: toPlace(file, line, end) }, `${file}:${line}`);

/** A link that changes this view rather than leaving it. */
export const adjust = (selector, changes, ...content) => h(selector, { href: here(changes), "data-adjusts": true }, content);

/** A switch that is kept in the URL as `name=1`. */
export function toggle(name, label) {
  const onchange = (event) => go(here({ [name]: event.target.checked && 1, offset: null }), { adjustment: true });
  return h("label.toggle", h("input", { id: `toggle-${name}`, type: "checkbox", checked: params().has(name), onchange }), label);
}

/** A text field that is kept in the URL. */
export function filter(name, placeholder) {
  let pause;
  const oninput = ({ target }) => {
    const page = location.pathname;
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (location.pathname === page) go(here({ [name]: target.value, offset: null }), { adjustment: true });
    }, TYPING_MS);
  };
  const value = params().get(name);
  return h("input.filter", { id: `filter-${name}`, type: "search", placeholder, "aria-label": placeholder, value, oninput });
}

export const offset = () => Math.max(0, Number.parseInt(params().get("offset")) || 0);

export function pager(total, size, { atLeast = false } = {}) {
  const start = offset();
  if (!start && total <= size) return null;
  return h("div.pager",
    start > 0 && h("a.button", { href: here({ offset: Math.max(0, start - size) || null }) }, "Previous"),
    h("span.dim", `${number(Math.min(total, start + 1))}–${number(Math.min(total, start + size))} of ${atLeast ? "at least " : ""}${number(total)}`),
    start + size < total && h("a.button", { href: here({ offset: start + size }) }, "Next"));
}
