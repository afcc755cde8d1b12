// The project map, and one of its events. A model wrote all of their text.

import { ask, here, params, to, toSymbol } from "../address.js";
import { h } from "../dom.js";
import { adjust, ago, bar, card, count, counted, empty, filter, heading, list, notes, number, offset, pager, tag } from "../parts.js";

const PAGE = 25;
const PLANS = 20;
const MOST_PLANS = 1000;

const eventLink = (event) => h("a.theme", { href: to("/event", { id: event.id }) }, event.theme);
const fileLink = (file) => h("a.place", { href: to("/map", { file }), title: "The events of this file" }, file);
const written = (event) => ago(Date.parse(event.date) / 1000);

function eventRow(event, isOutdated) {
  return [
    h("div.row", eventLink(event), isOutdated && tag("outdated", "warn"), event.error_logs?.length > 0 && tag("errors", "bad"),
      event.parent_event && h("a.dim.small", { href: to("/event", { id: event.parent_event }) }, "↑ parent"),
      h("span.end", fileLink(event.file_path))),
    h("div.clamped", event.description),
  ];
}

function plans(reply) {
  const items = reply.plans.map((plan) => [
    h("div.row", fileLink(plan.file_path), h("span.dim.small.end", plan.done ? counted(plan.events, "event") : "being read")),
    h("div.row", plan.themes.map((theme) => tag(theme))),
  ]);
  const shown = reply.plans.length;
  const more = reply.total > shown && h("p", shown < MOST_PLANS ? adjust("a", { plans: Math.min(MOST_PLANS, shown * 5) }, "Show more") : "Only the newest are listed.");
  return card(["Plans", count(reply.total)], items.length ? h("div.limited", list(items), more) : h("p.dim", "No file has a plan yet."));
}

export async function map({ signal }) {
  const status = await ask("/api/map/status", {}, signal);
  if (!status.exists) {
    const advice = "A small local model can read this project and take notes. Start with `cg map init`, then `cg install --target lmstudio --tools map`.";
    return { title: "Map", content: [heading("Project map"), notes(status), empty("No map yet", advice)] };
  }
  const asked = params();
  const [found, planned] = await Promise.all([
    ask("/api/events", { query: asked.get("q"), file: asked.get("file"), limit: PAGE, offset: offset() }, signal),
    ask("/api/plans", { limit: asked.get("plans") ?? PLANS }, signal),
  ]);
  const events = found.events.map((each) => eventRow(each, found.outdated.includes(each.id)));
  const ofFile = asked.get("file") && h("a.button", { href: here({ file: null, offset: null }), title: "Show all files" }, `${asked.get("file")} ✕`);
  const parts = planned.parts.map((part) => [h("span", part.part), bar(part.files_done, part.files_total, part.part), h("span.count", `${part.files_done}/${part.files_total}`)]);
  return {
    title: "Map",
    content: [
      heading("Project map", tag("model-written"), filter("q", "Words in events")),
      notes(status, found, planned),
      h("section.card", h("div.indexing",
        h("div.row", h("strong", `${status.percent}%`), `${number(status.files_done)} of ${counted(status.files_total, "file")} read`,
          status.batch_id && h("span.dim.end", `reading ${status.part ?? ""}, batch ${status.batch_id}`)),
        bar(status.files_done, status.files_total || 1, "Files read"))),
      h("div.columns",
        h("div", card(["Events", count(found.total), ofFile], events.length ? list(events) : h("p.dim", status.events ? "None matches." : "None yet.")), pager(found.total, PAGE)),
        h("aside", card(["Parts", count(parts.length)], h("div.limited", h("div.shares", parts))), plans(planned))),
    ],
  };
}

export async function event({ signal }) {
  const reply = await ask(`/api/events/${encodeURIComponent(params().get("id"))}`, {}, signal);
  const { event: shown } = reply;
  const texts = (title, found, selector) => found.length > 0 && card(title, list(found.map((text) => h(selector, text))));
  const linked = (title, found) => card([title, count(found.length)], found.length ? h("div.limited", list(found.map((each) => eventRow(each)))) : h("p.dim", "None."));
  return {
    title: shown.theme,
    content: [
      h("nav.trail", h("a", { href: to("/map") }, "Project map"), h("a", { href: to("/map", { file: shown.file_path }) }, shown.file_path)),
      heading(shown.theme, tag("model-written"), reply.outdated && tag("the file has changed since", "warn"),
        h("span.dim.end", `confidence ${Math.round(shown.confidence * 100)}% · `, written(shown))),
      notes(reply),
      h("div.columns",
        h("div",
          card(["Description", h("a.end", { href: toSymbol(shown.file_path) }, "Open the source")], h("p.written", shown.description)),
          texts("Errors", shown.error_logs, "code.written"),
          texts("Fixes", shown.fixes, "div.written"),
          texts("Related issues", shown.related_issues, "div.written")),
        h("aside", linked("Parent", reply.parent ? [reply.parent] : []), linked("Children", reply.children), linked("Related", reply.related))),
    ],
  };
}
