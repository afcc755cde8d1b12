// The frame around the views: which one a URL shows, and when it is drawn again.
// Invariant: a view is replaced only by a whole newer one, and keeps the reader's place when it follows an edit.

import { go, params, to } from "./address.js";
import { h } from "./dom.js";
import { startFinder } from "./finder.js";
import { follow, live, workspaceNamed } from "./live.js";
import { empty, prose } from "./parts.js";
import { event, map } from "./views/map.js";
import { modules } from "./views/modules.js";
import { flow, routes } from "./views/routes.js";
import { search } from "./views/search.js";
import { smells } from "./views/smells.js";
import { symbol } from "./views/symbol.js";
import { workspace, workspaces } from "./views/workspaces.js";

const followsMap = (current) => [current?.revision, live.overview.map_changed];

// A view is `async ({signal, workspace}) => ({title, content, shown?})`. It is drawn again when the index
// changes, or when what it `follows` does.
const VIEWS = {
  "/": { draw: workspaces, follows: () => live.overview },
  "/workspace": { draw: workspace, tab: "/workspace", follows: (current) => current },
  "/search": { draw: search },
  "/symbol": { draw: symbol },
  "/modules": { draw: modules, tab: "/modules" },
  "/routes": { draw: routes, tab: "/routes" },
  "/flow": { draw: flow, tab: "/routes" },
  "/smells": { draw: smells, tab: "/smells", costly: true },
  "/map": { draw: map, tab: "/map", follows: followsMap },
  "/event": { draw: event, tab: "/map", follows: followsMap },
};
const TABS = { "/workspace": "Overview", "/modules": "Modules", "/routes": "Routes", "/smells": "Smells", "/map": "Map" };
const SCROLLING = ".canvas, .scrolls, .limited, .stays";
const COSTLY_MS = 4000;

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const currentView = () => VIEWS[location.pathname];
const currentWorkspace = () => workspaceNamed(params().get("project"));

let drawing = null;
let drawnFor = null;
let wasCostly = false;

function basis() {
  const current = currentWorkspace();
  const isUsable = current && !["missing", "failed"].includes(current.state);
  return JSON.stringify(currentView().follows?.(current) ?? [current?.revision, isUsable]);
}

async function draw({ scroll = null, quietly = false } = {}) {
  if (!live.overview) return;
  drawing?.abort();
  const { signal } = (drawing = new AbortController());
  const began = performance.now();
  drawnFor = basis();
  byId("banner").hidden = live.connected;
  main.ariaBusy = !quietly;
  const page = await pageOf(signal);
  if (signal.aborted) return;
  drawing = null;
  wasCostly = currentView().costly && performance.now() - began > COSTLY_MS;
  main.ariaBusy = false;
  document.title = [page.title, currentWorkspace()?.name, "codegraphd"].filter(Boolean).join(" · ");
  replace(h("div", page.content), { keepPlace: scroll === null });
  if (scroll !== null) scrollTo(0, scroll);
  page.shown?.({ isNew: scroll === 0 });
  followEdits();
}

async function pageOf(signal) {
  const current = currentWorkspace();
  try {
    if (!current && location.pathname !== "/") throw new Error("This address names no workspace. Choose one above, or run `cg init`.");
    return await currentView().draw({ signal, workspace: current });
  } catch (error) {
    const again = h("button.button", { onclick: () => draw() }, "Try again");
    return { title: "Error", content: h("div.failure", empty("This cannot be shown", error.message, again)) };
  }
}

function replace(content, { keepPlace }) {
  const active = main.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = [...main.querySelectorAll(SCROLLING)].map((each) => [each.scrollLeft, each.scrollTop]);
  if (keepPlace && active?.matches(".filter")) {
    // The field itself stays, with whatever has been typed since the question was asked.
    content.querySelector(`#${active.id}`)?.replaceWith(active);
  }
  main.replaceChildren(content);
  for (const [place, pane] of main.querySelectorAll(SCROLLING).entries()) {
    const mayScroll = pane.dispatchEvent(new Event("placed", { cancelable: true })); // A picture fits itself now.
    if (keepPlace && mayScroll && scrolled[place]) pane.scrollTo(...scrolled[place]);
  }
  if (keepPlace && active?.id) byId(active.id)?.focus({ preventScroll: true });
}

function followEdits() {
  if (drawing || !live.overview || basis() === drawnFor) return;
  if (!wasCostly) draw({ quietly: true });
  else announce("The code has changed since this was worked out. ", h("button.button", { onclick: () => draw() }, "Refresh"));
}

function announce(...content) {
  byId("banner").replaceChildren(...content);
  byId("banner").hidden = false;
}

function drawFrame() {
  const current = currentWorkspace();
  const names = live.overview?.workspaces.map((each) => each.name) ?? [];
  const options = [h("option", { value: "" }, "All workspaces"), ...names.map((name) => h("option", { value: name }, name))];
  const tabs = Object.entries(current ? TABS : {}).map(([path, name]) =>
    h("a", { href: to(path), "aria-current": currentView().tab === path && "page" }, name));
  refill(byId("project"), options);
  refill(byId("tabs"), tabs);
  byId("project").value = current?.name ?? "";
  const state = !live.connected ? "offline" : current?.state === "indexing" ? "indexing" : "live";
  Object.assign(byId("pulse"), { className: state, textContent: state });
}

/** Leave alone what is right already: it may be open, or about to be clicked. */
function refill(element, children) {
  const isSame = children.length === element.children.length && children.every((each, place) => each.isEqualNode(element.children[place]));
  if (!isSame) element.replaceChildren(...children);
}

function arrive(scroll) {
  follow();
  drawFrame();
  draw({ scroll });
}

addEventListener("navigated", ({ detail }) => arrive(detail.adjustment ? null : 0));
addEventListener("popstate", ({ state }) => arrive(state?.scroll ?? 0));
addEventListener("live", () => {
  drawFrame();
  if (!live.connected) return announce(...prose("The daemon does not answer, so this may be out of date. Run `cg ui` to start it."));
  byId("banner").hidden = true;
  if (drawnFor === null) draw({ scroll: 0 });
  else followEdits();
});

document.addEventListener("click", (click) => {
  const link = click.target.closest("a[href]");
  if (!link || click.defaultPrevented || click.ctrlKey || click.metaKey || click.shiftKey || click.altKey) return;
  click.preventDefault();
  go(link.getAttribute("href"), { adjustment: link.hasAttribute("data-adjusts") });
});

byId("project").addEventListener("change", ({ target }) =>
  go(target.value ? to(currentView().tab ?? "/workspace", { project: target.value }) : "/"));

byId("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const ofSystem = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = localStorage.theme = root.dataset.theme ? "" : { dark: "light", light: "dark" }[ofSystem];
});

document.documentElement.dataset.theme = localStorage.theme ?? "";
history.scrollRestoration = "manual";
startFinder(byId("search"), byId("hits"));
follow();
