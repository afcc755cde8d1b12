// All results of a search.

import { ask, params } from "../address.js";
import { h } from "../dom.js";
import { empty, filter, heading, list, notes, offset, pager, symbolLink, tag } from "../parts.js";

const PAGE = 50;

export function symbolRow(symbol) {
  return [
    h("div.row", symbolLink(symbol.id), tag(symbol.kind), symbol.is_test && tag("test"), h("span.place.end", `${symbol.file}:${symbol.start_line}`)),
    symbol.signature && h("code.quote", symbol.signature),
    symbol.summary && h("div.dim", symbol.summary),
  ];
}

export async function search({ signal }) {
  const query = params().get("q")?.trim();
  const reply = query ? await ask("/api/query", { query, limit: PAGE, offset: offset() }, signal) : null;
  const body = reply?.results.length
    ? [h("section.card", list(reply.results.map(symbolRow))), pager(reply.page.total, PAGE, { atLeast: !reply.total_is_exact })]
    : empty(query ? "No symbol matches" : "Search the symbols", "Try a name, a part of one, its words, or words from its doc comment.");
  return { title: query || "Search", content: [heading("Search", filter("q", "Name or words")), notes(reply), body] };
}
