// All workspaces, and one of them.

import { ask, to, toSymbol } from "../address.js";
import { h } from "../dom.js";
import { live } from "../live.js";
import { ago, bar, card, count, empty, heading, list, megabytes, notes, number, prose, symbolLink, tag } from "../parts.js";

const STATE_STYLES = { ready: "good", indexing: "warn", missing: "bad", failed: "bad" };
const MOST_BATCHES = 12;
const MOST_FILES = 200;

const state = (workspace) => [tag(workspace.state, STATE_STYLES[workspace.state]), workspace.branch && tag(workspace.branch)];

function activity({ progress, problem }) {
  const steps = progress?.total ? ` ${number(progress.done)} of ${number(progress.total)}` : "";
  return [
    progress && h("div.indexing", h("span.dim", progress.phase + steps), bar(progress.done, progress.total, "Indexing")),
    problem && h("p.note", prose(problem)),
  ];
}

function figures(workspace) {
  const { totals } = workspace;
  const shown = (value) => (value == null ? "–" : number(value));
  const all = [
    ["files", shown(totals?.files)],
    ["symbols", shown(totals?.symbols)],
    ["edges", shown(totals?.edges)],
    ["left out", shown(workspace.left_out)],
    ["editors", shown(workspace.editors)],
    ["index", megabytes(workspace.size_bytes)],
  ];
  return h("dl.figures", all.map(([name, value]) => h("div", h("dt", name), h("dd", value))));
}

function change(batch, project, { named }) {
  const symbols = (ids, style) => ids.map((id) =>
    h("span.change", { class: style }, style === "removed" ? id.split("#").at(-1) : symbolLink(id, toSymbol(id, { project }))));
  const files = batch.rebuilt
    ? "Built the whole index"
    : [batch.files.map((file) => h("a.name", { href: toSymbol(file, { project }) }, file)), batch.more_files > 0 && `and ${number(batch.more_files)} more`];
  return [
    h("div.row", named && tag(project), files, h("span.dim.end", batch.seconds < 1 ? `${Math.round(batch.seconds * 1000)} ms` : `${batch.seconds.toFixed(1)} s`, " · ", ago(batch.time))),
    h("div.row", symbols(batch.added, "added"), symbols(batch.modified, "modified"), symbols(batch.removed, "removed"),
      batch.more_symbols > 0 && h("span.dim", `and ${number(batch.more_symbols)} more`)),
  ];
}

function recentChanges(all, options) {
  const batches = all.flatMap((each) => each.batches.map((batch) => [batch, each.name]));
  batches.sort(([first], [second]) => second.time - first.time);
  const items = batches.slice(0, MOST_BATCHES).map(([batch, project]) => change(batch, project, options));
  return card("Recent changes", items.length ? list(items) : h("p.dim", "None yet. Save a file, and it shows here as soon as it is indexed."));
}

export async function workspaces() {
  const { workspaces: all, version, started, memory, problems } = live.overview;
  const facts = h("span.dim.end", `daemon ${version} · ${memory.megabytes} MB ${memory.is_peak ? "at its peak" : "in memory"} · started `, ago(started));
  const cards = all.map((each) => card(
    [h("a", { href: to("/workspace", { project: each.name }) }, each.name), state(each),
      each.totals?.changed_at && h("span.dim.end", "changed ", ago(each.totals.changed_at))],
    h("p.place", each.root), activity(each), figures(each)));
  const body = all.length
    ? [h("div.cards", cards), recentChanges(all, { named: true })]
    : empty("No workspace yet", "Run `cg init` in a project's top folder. It shows here at once.");
  return { content: [heading("Workspaces", facts), notes({ notes: problems }), body] };
}

function shares(title, counts) {
  const rows = Object.entries(counts).sort(([, first], [, second]) => second - first);
  const most = Math.max(1, ...rows.map(([, value]) => value));
  return rows.length > 0 && card(title, h("div.shares", rows.map(([name, value]) => [h("span", name), bar(value, most, name), count(value)])));
}

function troubled(title, files, name) {
  const items = files.slice(0, MOST_FILES).map(({ file, reason }) => [name(file), h("div.dim", prose(reason))]);
  const rest = files.length > MOST_FILES && h("p.dim", prose(`And ${number(files.length - MOST_FILES)} more, which \`cg status . --json\` lists.`));
  return card([title, count(files.length)], items.length ? h("div.limited", list(items), rest) : h("p.dim", "None."));
}

let counts = { key: null };

export async function workspace({ signal, workspace: current }) {
  // Progress redraws this page twice a second, and the counts change only with the index.
  const key = [current.root, current.revision].join();
  if (counts.key !== key && current.totals) counts = { key, reply: await ask("/api/status", {}, signal) };
  const reply = counts.key === key ? counts.reply : null;
  const details = reply?.workspaces[0].details;
  const calls = details && { linked: details.linked_calls, "leave the project": details.external_calls, "not linked": details.open_calls };
  return {
    title: "Overview",
    content: [
      heading(current.name, state(current), h("span.place.end", current.root)),
      notes(reply),
      h("section.card", activity(current), figures(current)),
      h("div.columns",
        h("div",
          recentChanges([current], { named: false }),
          details && [
            troubled("Files left out", details.left_out, (file) => h("span.name", file)),
            troubled("Files with problems", details.problems, (file) => h("a.name", { href: toSymbol(file) }, file)),
          ]),
        details && h("aside",
          shares("Files by language", details.files_by_language),
          shares("Calls", calls),
          shares("Symbols", details.symbols_by_kind),
          shares("Files of other languages", details.unsupported_files))),
    ],
  };
}
