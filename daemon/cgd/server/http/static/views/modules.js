// The parts of one folder, and how they depend on each other.

import { ask, here, params, to, toSymbol } from "../address.js";
import { h } from "../dom.js";
import { adjust, card, count, counted, empty, heading, list, notes, number, table, tag, toggle } from "../parts.js";
import { picture } from "../picture.js";

const LEGEND = [["direct", "depends on"], ["cycle", "closes a cycle"]];
const MOST_LISTED = 100;

const isFolder = (path) => path.endsWith("/");
const toFolder = (folder) => to("/modules", { folder, tests: params().get("tests") });
const toModule = (path) => (isFolder(path) ? toFolder(path) : toSymbol(path));

/** Links to each folder above a path, and then `last`. */
export function folderTrail(path, last) {
  const names = path.split("/").slice(0, -1);
  const folders = names.map((name, place) => h("a", { href: toFolder(`${names.slice(0, place + 1).join("/")}/`) }, name));
  return h("nav.trail", { "aria-label": "Folders" }, h("a", { href: toFolder("") }, params().get("project")), folders, last);
}

function example([source, target]) {
  const name = (path) => h("a", { href: toSymbol(path), title: path }, path.split("/").slice(-2).join("/"));
  return h("div.place", name(source), " → ", name(target));
}

function dependencyList(title, found, name) {
  const items = found.slice(0, MOST_LISTED).map((each) => [
    h("div.row", name(each), h("span.end", { title: "Pairs of files" }, count(each.count))),
    !isFolder(each.source) && !isFolder(each.target) ? null : each.examples.map(example),
  ]);
  const rest = found.length > MOST_LISTED && h("p.dim", `And ${number(found.length - MOST_LISTED)} weaker ones.`);
  return card([title, count(found.length)], items.length ? h("div.limited", list(items), rest) : h("p.dim", "None in this folder."));
}

function panel(reply, chosen, short) {
  const choose = (path) => adjust("a.name", { module: path }, short(path));
  const marked = (each, path) => [choose(path), each.closes_cycle && tag("cycle", "bad")];
  if (!chosen) {
    const closing = reply.dependencies.filter((each) => each.closes_cycle);
    return [
      reply.boxes.length > 0 && h("section.card", h("p.dim", "Click a box for all its dependencies, and again to open it.")),
      dependencyList("Dependencies that close cycles", closing, (each) => [choose(each.source), "→", choose(each.target)]),
    ];
  }
  return [
    card([h("span.name", short(chosen.path)), h("span.end", adjust("a.dim", { module: null }, "Close"))],
      h("p.row", h("a.button", { href: toModule(chosen.path) }, isFolder(chosen.path) ? "Open the folder" : "Open the file"),
        h("span.dim", `${counted(chosen.files, "file")}, ${counted(chosen.lines, "line")}`))),
    dependencyList("Depends on", reply.dependencies.filter((each) => each.source === chosen.path), (each) => marked(each, each.target)),
    dependencyList("Used by", reply.dependencies.filter((each) => each.target === chosen.path), (each) => marked(each, each.source)),
  ];
}

function drawing(reply, chosen) {
  if (!reply.boxes.length) return card("Dependencies", h("p.dim", "Nothing in this folder depends on anything else in it."));
  const link = (box) => box.id === chosen?.path
    ? { href: toModule(box.id) }
    : { href: here({ module: box.id }), "data-adjusts": true };
  const extent = `${number(reply.boxes.length)} of ${counted(reply.modules.length, "part")}, ${number(reply.arrows.length)} of ${counted(reply.dependencies.length, "arrow")}`;
  return card(["Dependencies", h("span.dim", extent), h("span.end", toggle("all_arrows", "All arrows"))],
    picture(reply, { name: "Modules", link, legend: LEGEND, weighted: true, ties: reply.dependencies, chosen: chosen?.path }));
}

function contents(reply, short) {
  const tally = (end) => reply.dependencies.reduce((sums, each) => sums.set(each[end], (sums.get(each[end]) ?? 0) + 1), new Map());
  const [uses, users] = [tally("source"), tally("target")];
  const rows = reply.modules.map((each) => [
    [h("a.name", { href: toModule(each.path) }, short(each.path)), " ", each.in_cycle && tag("cycle", "bad")],
    ...[each.files, each.lines, uses.get(each.path) ?? 0, users.get(each.path) ?? 0].map(number),
  ]);
  const numbers = ["Files", "Lines", "Depends on", "Used by"].map((title, place) => ({ title, class: ["numeric", place > 1 && "optional"] }));
  return h("section.card", table(["Folder or file", ...numbers], rows));
}

export async function modules({ signal }) {
  const asked = params();
  const reply = await ask("/ui/modules", { folder: asked.get("folder"), tests: asked.get("tests"), all_arrows: asked.get("all_arrows") }, signal);
  const short = (path) => path.slice(reply.folder.length);
  const chosen = reply.modules.find((each) => each.path === asked.get("module"));
  const body = reply.modules.length
    ? [h("div.columns.tall", drawing(reply, chosen), h("aside.stays", panel(reply, chosen, short))), contents(reply, short)]
    : empty("No indexed file here", asked.has("tests") ? "`cg why FILE` says which rule leaves one out." : "Tests are left out unless you include them.");
  return {
    title: reply.folder || "Modules",
    content: [folderTrail(reply.folder), heading("Modules", h("span.end", toggle("tests", "Include tests"))), notes(reply), body],
  };
}
