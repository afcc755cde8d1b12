// The web routes, and the flow of one.

import { ask, params, to, toFlow, toSymbol } from "../address.js";
import { h } from "../dom.js";
import { card, count, empty, filter, heading, list, localName, notes, offset, pager, placeLink, prose, symbolLink, table, tag, toggle } from "../parts.js";
import { symbolRow } from "./search.js";

const PAGE = 100;
const METHOD_STYLES = { GET: "good", POST: "accent", PUT: "warn", PATCH: "warn", DELETE: "bad" };
const ENDS = { recursive: "recursive", repeated: "shown elsewhere", depth: "goes deeper" };

const method = (name) => tag(name, "method", METHOD_STYLES[name]);

export const routeLink = (route) => h("span.route", method(route.method), h("a.name", { href: toFlow(route) }, route.path));

export async function routes({ signal }) {
  const reply = await ask("/api/routes", { pattern: params().get("q"), limit: PAGE, offset: offset() }, signal);
  if (!reply.total_routes) {
    return { title: "Routes", content: [heading("Routes"), notes(reply), empty("No routes", "No web framework that codegraphd knows declares a route in this project.")] };
  }
  const rows = reply.routes.map((route) => [
    [routeLink(route), " ", route.is_test && tag("test")],
    [route.handler ? symbolLink(route.handler) : h("span.dim", "in place, or not linked"),
      route.middleware.length > 0 && h("div.place", `after ${route.middleware.map(localName).join(", ")}`)],
    placeLink(route.file, route.line),
  ]);
  const body = rows.length
    ? [h("section.card", table(["Route", { title: "Handler", class: "whole" }, { title: "Declared at", class: "optional" }], rows, { stacks: true })), pager(reply.page.total, PAGE)]
    : [empty("No route matches", "Try a URL, a part of a path, or a handler's name."), nearRoutes("Nearest routes", reply.near)];
  return { title: "Routes", content: [heading("Routes", count(reply.page.total), filter("q", "URL, path or handler")), notes(reply), body] };
}

const nearRoutes = (title, found) => found.length > 0 && card(title, h("div.limited.tight", list(found.map(routeLink))));

function effectName(effect) {
  const model = effect.model_id ? symbolLink(effect.model_id) : effect.model && h("span.name", effect.model);
  return [tag(`${effect.kind} ${effect.action}`, effect.action === "read" ? "good" : "warn"), model, h("span.name.dim", effect.call)];
}

export const effectRow = (effect) => [h("div.row", effectName(effect)), placeLink(effect.file, effect.line)];

function stepName(step, parent) {
  if (step.effect) return effectName(step.effect);
  if (step.kind === "open") return [h("a.name.possible", { href: to("/search", { q: step.name }) }, `${step.name}?`), tag("not linked", "possible")];
  return [
    step.symbol ? h("a.name", { href: toSymbol(step.symbol.id), title: step.symbol.id }, step.name) : h("span.name", step.name),
    step.kind !== "call" && tag(step.kind, step.kind === "handler" && "accent"),
    step.role && ![step.kind, parent?.role].includes(step.role) && tag(step.role),
  ];
}

function tree(steps) {
  const top = h("ol.flow");
  const branches = steps.map(() => h("ol"));
  for (const [place, step] of steps.entries()) {
    (branches[step.parent] ?? top).append(h("li",
      h("div.step",
        h("div.row", stepName(step, steps[step.parent]), step.ends && h("span.dim", ENDS[step.ends] ?? step.ends), h("span.end.optional", placeLink(step.file, step.line))),
        step.conditions.length > 0 && h("div.remark", step.conditions.map(({ text, holds }, at) => [at > 0 && ", ", holds ? "when " : "unless ", h("code", text)])),
        step.folded.length > 0 && h("div.remark", "also calls ", step.folded.map((id, at) => [at > 0 && ", ", symbolLink(id)]))),
      branches[place]));
  }
  return top;
}

export async function flow({ signal }) {
  const asked = params();
  const mode = asked.has("deep") ? "deep" : "lite";
  let reply = await ask("/api/trace", { value: asked.get("path"), kind: "route", method: asked.get("method"), mode }, signal);
  if (asked.get("handler") && reply.route && reply.route.handler !== asked.get("handler")) {
    // Several applications of one workspace may serve the same path.
    reply = await ask("/api/trace", { value: asked.get("handler"), kind: "symbol", mode }, signal);
    reply.notes.push("Another route has this path too, so this is the flow of the handler alone, without middleware.");
  }
  const title = heading([method(asked.get("method") ?? "ANY"), " ", h("span.name", asked.get("path"))], h("span.end", toggle("deep", "Deep mode")));
  const effects = reply.effects.map(effectRow);
  const body = reply.steps.length
    ? h("div.columns",
      card(["Flow", h("span.dim.end", `confidence ${Math.round(reply.confidence * 100)}%`)], h("p.dim", prose(reply.summary)), tree(reply.steps)),
      h("aside",
        card(["Effects", count(effects.length)], effects.length ? h("div.limited", list(effects)) : h("p.dim", "None was found.")),
        reply.unknowns.length > 0 && card("Not known", h("div.limited.small", list(reply.unknowns.map(prose)))),
        nearRoutes("Other routes for this URL", reply.other_routes)))
    : [empty("No flow", "Nothing serves this route now."), nearRoutes("Nearest routes", reply.other_routes),
      reply.other_symbols.length > 0 && card("Nearest symbols", list(reply.other_symbols.map(symbolRow)))];
  return { title: asked.get("path"), content: [title, notes(reply), body] };
}
