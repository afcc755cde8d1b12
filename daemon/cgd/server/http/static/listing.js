// Highlighted source, with its links.

import { here, to, toSymbol } from "./address.js";
import { h } from "./dom.js";
import { adjust, localName, number } from "./parts.js";

function link(mention, selector, ...content) {
  const isOpen = mention.kind === "possible";
  const title = isOpen ? `${mention.name}: not linked. Search for it.` : mention.target;
  const href = isOpen ? to("/search", { q: mention.name }) : toSymbol(mention.target);
  return h(selector, { href, title, class: mention.kind }, content);
}

function drawPiece({ text, style, link: mention }) {
  const styled = style ? h("span", { class: style }, text) : text;
  return mention ? link(mention, "a", styled) : styled;
}

/** `marked` is the first and the last line to mark. */
export function listing(source, symbol, marked) {
  const rows = source.lines.map((line, place) => {
    const at = source.first_line + place;
    return h("div.line", { class: at >= marked[0] && at <= marked[1] && "marked" },
      adjust("a.at", { line: at, end: null }, String(at)),
      h("code", line.pieces.map(drawPiece)),
      (line.beside ?? []).map((mention) => link(mention, "a.beside", mention.target ? localName(mention.target) : `${mention.name}?`)));
  });
  for (const row of rows) row.firstChild.tabIndex = -1;
  const more = (lines, line, words) => lines > 0 && h("a.rest", { href: here({ line, end: null }) }, `${number(lines)} lines ${words}`);
  return [
    more(source.first_line - symbol.start_line, source.first_line - 1, "before"),
    h("div.scrolls", h("div.listing", rows)),
    more(symbol.end_line - source.last_line, source.last_line + 1, "after"),
  ];
}
