// One symbol or file: its calls as a picture, its source, and what is related to it.

import { ask, here, params, to, toLines, toSymbol } from "../address.js";
import { h } from "../dom.js";
import { listing } from "../listing.js";
import { card, count, empty, heading, list, localName, notes, number, prose, symbolLink, tag, toggle } from "../parts.js";
import { picture } from "../picture.js";
import { folderTrail } from "./modules.js";
import { effectRow, routeLink } from "./routes.js";
import { symbolRow } from "./search.js";

const MOST_CALLS = 100;
const MOST_MEMBERS = 300;
const LEGEND = [["direct", "call"], ["dispatch", "through a base"], ["possible", "possible, not linked"]];
const RELATIVES = { bases: "Bases", overrides: "Overrides", subtypes: "Subtypes", overridden_by: "Overridden by" };

function callPicture(shapes) {
  const unfolded = (side, id) => here({ [side]: [...params().getAll(side), id] });
  const folded = (side, id) => here({ [side]: params().getAll(side).filter((each) => each !== id) });
  function link(box) {
    if (box.kind === "more") return { href: unfolded(box.marks[0], box.subject), "data-adjusts": true };
    if (box.kind === "open") return { href: to("/search", { q: box.subject }) };
    return box.kind === "root" ? {} : { href: toSymbol(box.subject) };
  }
  const handles = (box) => ["callers", "callees"].flatMap((side) => {
    const onLeft = side === "callers";
    if (box.marks.includes(`${side}-folded`)) return { onLeft, sign: "+", title: `Show the ${side} of ${box.label}`, href: unfolded(side, box.id) };
    if (box.marks.includes(`${side}-unfolded`)) return { onLeft, sign: "−", title: `Hide the ${side} of ${box.label}`, href: folded(side, box.id) };
    return [];
  });
  return picture(shapes, { name: "Callers and callees", link, handles, legend: LEGEND });
}

function callers({ calls, counts, page, references }) {
  const items = calls.map((call) => [
    h("div.row", symbolLink(call.caller, toLines(call.caller, call.line)),
      call.relation !== "direct" && tag(call.relation, call.relation), call.is_test && tag("test")),
    h("div.place", `${call.file}:${call.line}`),
    call.text && h("code.quote", call.text),
  ]);
  const rest = page.total > calls.length && h("p.dim", prose(`And ${number(page.total - calls.length)} more, which \`cg callers\` lists.`));
  const none = h("p.dim", references ? `None, but it is named in other ways: ${number(references)}.` : "None in this project.");
  const listed = counts.filter((each) => !each.is_test || !params().has("no_tests"));
  const possible = listed.reduce((sum, each) => sum + (each.relation === "possible" ? each.count : 0), 0);
  const total = [count(page.total - possible), possible > 0 && tag(`${number(possible)} possible`, "possible")];
  return card(["Callers", total], items.length ? h("div.limited", list(items), rest) : none);
}

function relatives(title, symbols, total = symbols.length, name = symbolLink) {
  const items = symbols.map((each) => h("div.row", name(each.id), h("span.dim.end", each.kind)));
  const rest = total > symbols.length && h("p.dim", `And ${number(total - symbols.length)} more.`);
  return total > 0 && card([title, count(total)], h("div.limited.tight", list(items), rest));
}

function memberLink(owner) {
  return (id) => h("a.name", { href: toSymbol(id), title: id }, id.startsWith(`${owner}.`) ? id.slice(owner.length + 1) : localName(id));
}

function modelNotes(found) {
  const items = found.map((note) => [
    h("div.row", h("a", { href: to("/event", { id: note.id }) }, note.theme), note.outdated && tag("outdated", "warn")),
    h("div.dim", note.description),
  ]);
  return items.length > 0 && card("Notes by a model", h("div.limited", list(items)));
}

function unknown(id, reply) {
  const near = reply.near.length > 0 && card("Did you mean", list(reply.near.map(symbolRow)));
  return { title: "Not found", content: [notes(reply), empty("No such symbol", `\`${id}\` is not in the index. It may have been renamed or removed.`), near] };
}

export async function symbol({ signal }) {
  const asked = params();
  const reply = await ask("/api/node", { symbol: asked.get("id"), limit: MOST_MEMBERS }, signal);
  if (!reply.symbols.length) return unknown(asked.get("id"), reply);
  if (reply.symbols.length > 1) {
    const choices = card(["Symbols of this name", count(reply.matches)], list(reply.symbols.map(symbolRow)));
    return { title: asked.get("id"), content: [heading(asked.get("id")), notes(reply), choices] };
  }
  const [definition] = reply.definitions;
  const shown = definition.symbol;
  const line = Math.max(0, Number.parseInt(asked.get("line")) || 0);
  const about = { symbol: shown.id, tests: asked.has("no_tests") ? "false" : null };
  const [source, shapes, calls] = await Promise.all([
    ask("/ui/source", { symbol: shown.id, line: line || null }, signal),
    ask("/ui/calls", { ...about, callers: asked.getAll("callers"), callees: asked.getAll("callees") }, signal),
    ask("/api/callers", { ...about, limit: MOST_CALLS }, signal),
  ]);
  const hasTests = calls.counts.some((each) => each.is_test);
  const drawn = (shapes.arrows.length > 0 || hasTests) &&
    card(["Callers and callees", hasTests && h("span.end", toggle("no_tests", "Hide tests"))], shapes.boxes.length > 0 && callPicture(shapes));
  const code = card(["Source", h("span.dim.end", `${shown.language} · lines ${shown.start_line}–${shown.end_line}`)],
    listing(source, shown, [line, Number(asked.get("end")) || line]));
  const { routes } = calls;
  const related = h("aside.stays",
    routes.length > 0 && card(["Routes", count(routes.length)], h("div.limited.tight", list(routes.map(routeLink)))),
    (shown.id !== shown.file || calls.page.total > 0) && callers(calls),
    definition.effects.length > 0 && card(["Effects", count(definition.effects.length)], h("div.limited", list(definition.effects.map(effectRow)))),
    Object.entries(RELATIVES).map(([field, title]) => relatives(title, definition[field])),
    relatives("Members", definition.members, definition.page.total, memberLink(shown.id)),
    modelNotes(definition.model_notes));
  return {
    title: localName(shown.id),
    content: [
      folderTrail(shown.file, h("a", { href: toSymbol(shown.file) }, shown.file.split("/").at(-1))),
      heading(h("span.name", localName(shown.id)), tag(shown.kind), shown.is_test && tag("test"), definition.role && tag(definition.role.name)),
      notes(reply, source, shapes, calls),
      drawn,
      h("div.columns", code, related),
    ],
    shown({ isNew }) {
      const marked = document.querySelector(".marked");
      if (isNew && marked?.getBoundingClientRect().bottom > innerHeight * 0.8) marked.scrollIntoView({ block: "center" });
    },
  };
}
