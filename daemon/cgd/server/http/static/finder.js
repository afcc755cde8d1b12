// Search as you type. Invariant: Enter acts on the hits for what is in the field, never on older ones.

import { ask, go, params, to, toFlow, toSymbol } from "./address.js";
import { h } from "./dom.js";
import { live } from "./live.js";
import { localName, prose, tag } from "./parts.js";

const MOST_HITS = 10;
const MOST_ROUTES = 3;
const TYPING_MS = 60;

/** This page's workspace; or else all that are awake, since asking wakes one. */
function projects() {
  if (params().get("project")) return [params().get("project")];
  const all = live.overview?.workspaces ?? [];
  const ready = all.filter((each) => each.state === "ready");
  return (ready.length ? ready : all.slice(0, 1)).map((each) => each.name);
}

async function hitsFor(query, signal) {
  const names = projects();
  const limit = Math.ceil(MOST_HITS / names.length);
  const replies = await Promise.all(names.map((project) => ask("/api/query", { project, query, limit }, signal)));
  const hits = replies.flatMap((reply, place) => {
    const project = names[place];
    const hit = (href, name, kind, file) =>
      h("a", { href }, h("span.name", name), tag(kind), h("span.place", names.length > 1 && `${project} · `, file));
    return [
      ...reply.results.map((match) => hit(toSymbol(match.id, { project }), localName(match.id), match.kind, match.file)),
      ...reply.routes.slice(0, MOST_ROUTES).map((route) => hit(toFlow(route, { project }), `${route.method} ${route.path}`, "route", route.file)),
    ];
  });
  if (!hits.length) return [h("p.dim", `No symbol matches “${query}”.`)];
  return [...hits, names.length === 1 && h("a.dim", { href: to("/search", { project: names[0], q: query }) }, "All results")].filter(Boolean);
}

export function startFinder(field, popup) {
  let asking, answered, chosen = 0;
  const options = () => [...popup.querySelectorAll("a")];

  function choose(place) {
    const all = options();
    chosen = (place + all.length) % all.length;
    for (const [at, option] of all.entries()) {
      Object.assign(option, { id: `hit-${at}`, role: "option", ariaSelected: at === chosen, tabIndex: -1 });
    }
    field.setAttribute("aria-activedescendant", `hit-${chosen}`);
    all[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function show(rows) {
    popup.replaceChildren(...rows);
    popup.hidden = !rows.length;
    field.ariaExpanded = !popup.hidden;
    choose(0);
  }

  async function update() {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    const query = field.value.trim();
    if (!query) return show([]);
    await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    const rows = await hitsFor(query, signal).catch((error) => [h("p.dim", prose(error.message))]);
    if (!signal.aborted) show(rows);
  }

  for (const kind of ["input", "focus"]) field.addEventListener(kind, () => (answered = update()));
  field.addEventListener("blur", () => {
    asking?.abort();
    show([]);
  });
  field.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      choose(chosen + step);
    } else if (event.key === "Escape") {
      field.blur();
    } else if (event.key === "Enter" && !event.isComposing) {
      await answered;
      if (options()[chosen]) go(options()[chosen].getAttribute("href"));
    }
  });
  popup.addEventListener("mousedown", (event) => event.preventDefault()); // Losing the focus would close it first.
  addEventListener("navigated", ({ detail }) => detail.adjustment || field.blur());
  document.addEventListener("keydown", (event) => {
    const isSlash = event.key === "/" && !event.target.matches("input[type=search]");
    if (isSlash || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      field.focus();
      field.select();
    }
  });
}
