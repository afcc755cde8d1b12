// The code smells. They are worked out once for each state of the code, and sorted and filtered here.

import { ask, params, toLines } from "../address.js";
import { h } from "../dom.js";
import { adjust, count, counted, empty, heading, notes, number, offset, pager, placeLink, prose, symbolLink, table, tag, toggle } from "../parts.js";

const PAGE = 50;
const MOST = 5000;
const MOST_RELATED = 4;
const SEVERITIES = { high: "bad", medium: "warn", low: null };
const byText = (text) => (first, second) => text(first).localeCompare(text(second));
const excess = (smell) => smell.value / Math.max(1, smell.threshold);
const ORDERS = {
  severity: () => 0, // They come worst first.
  smell: byText((smell) => smell.detector),
  place: byText((smell) => smell.entity),
  measure: (first, second) => excess(second) - excess(first),
};

let kept = { key: null };

const words = (detector) => detector.replaceAll("_", " ");

function row(smell) {
  const { location: at, related } = smell;
  return [
    tag(smell.severity, SEVERITIES[smell.severity]),
    [h("div", words(smell.detector)), h("div.dim.small.optional", smell.remedy)],
    [symbolLink(smell.entity, toLines(smell.entity, at.start_line, at.end_line)), " ", h("span.place", `${at.file}:${at.start_line}`),
      h("div.small", prose(smell.message)),
      h("div.row", related.slice(0, MOST_RELATED).map((span) => placeLink(span.file, span.start_line, span.end_line)),
        related.length > MOST_RELATED && h("span.place", `and ${number(related.length - MOST_RELATED)} more`))],
    h("span", { title: smell.measure }, number(smell.value), h("span.dim", ` > ${number(smell.threshold)}`)),
  ];
}

export async function smells({ signal, workspace }) {
  const asked = params();
  const key = [workspace.root, workspace.revision, asked.has("tests")].join();
  if (kept.key !== key) kept = { key, reply: await ask("/api/smells", { tests: asked.get("tests"), limit: MOST }, signal) };
  const { reply } = kept;
  const [only, order, isReversed] = [asked.get("only"), Object.hasOwn(ORDERS, asked.get("sort")) ? asked.get("sort") : "severity", asked.has("reverse")];
  const found = reply.smells.filter((smell) => !only || smell.detector === only).sort(ORDERS[order]);
  if (isReversed) found.reverse();

  const column = (name, title, style) => ({
    class: style,
    title: adjust("a", { sort: name, reverse: name === order && !isReversed && 1, offset: null }, title, name === order && (isReversed ? " ▴" : " ▾")),
  });
  const columns = [column("severity", "Severity"), column("smell", "Smell", "third"), column("place", "Place", "whole"), column("measure", "Measure", "numeric")];
  const chip = (name, label, total) => adjust(name === only ? "a.button.chosen" : "a.button", { only: name, offset: null }, label, " ", count(total));
  const lacks = reply.total > reply.smells.length ? [`Only the worst ${number(MOST)} are listed. \`cg smells\` has them all.`] : [];
  const body = reply.total
    ? [h("div.row.chips", chip(null, "all", reply.total), Object.entries(reply.by_detector).map(([name, total]) => chip(name, words(name), total))),
      h("section.card", table(columns, found.slice(offset(), offset() + PAGE).map(row), { stacks: true })), pager(found.length, PAGE)]
    : empty("No smells", `${counted(reply.detectors.length, "detector")} found nothing in ${counted(reply.files, "file")}.`);
  const severities = Object.entries(SEVERITIES).map(([name, style]) => reply.by_severity[name] > 0 && tag(`${number(reply.by_severity[name])} ${name}`, style));
  return {
    title: "Smells",
    content: [heading("Smells", severities, h("span.end", toggle("tests", "Include tests"))), notes(reply, { notes: lacks }), body],
  };
}
