// Draws the boxes and arrows that the daemon has placed.

import { h, svg } from "./dom.js";

const MARGIN = 18;
const LEAST_FIT = 0.7; // Any smaller, and names cannot be read: the picture scrolls instead.
const HANDLE_RADIUS = 8;
const ZOOM_STEP = 1.25;

let unfolded = null; // The box whose handle was just clicked, which the next picture keeps in view.

function drawArrow({ curve, kind, count }, target, { weighted }) {
  const [start, ...rest] = curve;
  const tip = curve.at(-1);
  const before = curve.findLast(([x, y]) => Math.hypot(tip[0] - x, tip[1] - y) > 2) ?? start;
  const angle = (Math.atan2(tip[1] - before[1], tip[0] - before[0]) * 180) / Math.PI;
  const inset = target.marks.includes("callers-unfolded") ? HANDLE_RADIUS : 0;
  const width = weighted ? Math.min(3, 1 + Math.log10(count) * 0.8) : 1.2;
  return svg("g.arrow", { class: kind },
    svg("path.shaft", { d: `M${start} C${rest.join(" ")}`, "stroke-width": width }),
    kind !== "more" && svg("path.head", { d: "M1,0 L-8,4 L-8,-4 Z", transform: `translate(${tip}) rotate(${angle}) translate(${-inset})` }));
}

function drawBox(box, { link, handles }) {
  const middle = box.width / 2;
  return svg("g.box", { class: [box.kind, ...box.marks], transform: `translate(${box.x},${box.y})` },
    svg("a", link(box),
      svg("title", box.subject),
      svg("rect", { width: box.width, height: box.height, rx: box.kind === "file" ? 2 : 7 }),
      svg("text.label", { x: middle, y: 17 }, box.label),
      box.detail && svg("text.detail", { x: middle, y: 31.5 }, box.detail)),
    (handles?.(box) ?? []).map(({ onLeft, sign, title, href }) =>
      svg("a.handle", { href, "data-adjusts": true, "aria-label": title, onclick: () => (unfolded = box.id), transform: `translate(${onLeft ? 0 : box.width},${box.height / 2})` },
        svg("title", title), svg("circle", { r: HANDLE_RADIUS }), svg("text", { y: 4 }, sign))));
}

/** Pointing at a box fades all that is not its neighbour. `ties` may hold more than the arrows do. */
function lightUpNeighbours(drawn, boxes, arrows, ties, chosen) {
  function light(id) {
    const near = new Set(ties.filter((tie) => tie.source === id || tie.target === id).flatMap((tie) => [tie.source, tie.target]));
    drawn.classList.toggle("lit", near.size > 0);
    for (const [box, element] of boxes) element.classList.toggle("near", near.has(box.id));
    for (const [arrow, element] of arrows) element.classList.toggle("near", arrow.source === id || arrow.target === id);
  }
  for (const [box, element] of boxes) {
    element.classList.toggle("chosen", box.id === chosen);
    element.addEventListener("pointerenter", () => light(box.id));
    element.addEventListener("pointerleave", () => light(chosen));
  }
  light(chosen);
}

function dragToScroll(canvas) {
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons === 1 && event.pointerType === "mouse") canvas.scrollBy(-event.movementX, -event.movementY);
  });
}

/** `options.link(box)` gives the attributes of a box's link, and `options.handles(box)` its small buttons. */
export function picture(shapes, options) {
  const [width, height] = [shapes.width + 2 * MARGIN, shapes.height + 2 * MARGIN];
  const boxes = shapes.boxes.map((box) => [box, drawBox(box, options)]);
  const arrows = shapes.arrows.map((arrow) => [arrow, drawArrow(arrow, shapes.boxes.find((box) => box.id === arrow.target), options)]);
  const drawn = svg("svg", { viewBox: [-MARGIN, -MARGIN, width, height].join(" "), role: "group", "aria-label": options.name },
    [...arrows, ...boxes].map(([, element]) => element));
  lightUpNeighbours(drawn, boxes, arrows, options.ties ?? shapes.arrows, options.chosen);

  let scale = 1;
  function zoom(to) {
    scale = Math.max(0.15, Math.min(2.5, to));
    drawn.setAttribute("width", Math.floor(width * scale));
    drawn.setAttribute("height", Math.floor(height * scale));
  }
  const fit = (least) => zoom(Math.max(least, Math.min(1, canvas.clientWidth / width)));
  function onplaced(event) {
    fit(LEAST_FIT);
    const clicked = shapes.boxes.find((box) => box.id === unfolded);
    const middle = clicked ?? shapes.boxes.find((box) => box.kind === "root");
    const [x, y] = middle ? [middle.x + middle.width / 2 + MARGIN, middle.y + middle.height / 2 + MARGIN] : [width / 2, 0];
    unfolded = null;
    if (clicked) event.preventDefault();
    canvas.scrollTo(x * scale - canvas.clientWidth / 2, y * scale - canvas.clientHeight / 2);
  }
  const canvas = h("div.canvas", { onplaced }, drawn);
  dragToScroll(canvas);
  const button = (text, title, onclick) => h("button.button", { title, "aria-label": title, onclick }, text);
  return h("div.picture", canvas, h("div.legend",
    options.legend.map(([style, meaning]) => h("span", h("i", { class: style }), meaning)),
    h("span.zoom",
      button("−", "Zoom out", () => zoom(scale / ZOOM_STEP)),
      button("+", "Zoom in", () => zoom(scale * ZOOM_STEP)),
      button("Fit", "Fit to the width", () => fit(0)))));
}
