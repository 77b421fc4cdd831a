// What stands on a square. Each drawing is 100 units wide and high.

import { html, svg, X } from "./dom.js";

const KNIGHT =
  "M28 86 V80 C28 77 31 75 34 75 C34 64 42 58 48 51 C50 48 50 46 49 44 C45 48 40 49 36 51 " +
  "C33 53 32 58 28 58 C24 58 19 55 18 51 C17 48 19 46 21 43 C25 37 27 31 33 26 C35 24 37 23 38 21 " +
  "C38 18 37 14 38 11 C42 12 45 16 47 19 C49 16 50 14 52 12 C54 14 55 17 55 20 " +
  "C72 23 79 42 76 75 C79 75 81 77 81 80 V86 Z";

const DRAWINGS = {
  marks: (side) =>
    side === X
      ? [svg("path", { d: "M27 27 L73 73 M73 27 L27 73" })]
      : [svg("circle", { cx: 50, cy: 50, r: 26 })],
  knights: () => [
    svg("path", { d: KNIGHT }),
    svg("path", { class: "ttt-mane", d: "M34 75 H76 M58 27 C68 33 71 48 70 66" }),
    svg("circle", { class: "ttt-eye", cx: 37, cy: 34, r: 2.6 }),
  ],
};

/** The game's own text for a number on its board, if that is not to be drawn as one of ours. */
export function labelOf({ labels }, value) {
  if (labels === "numbers") return `${value}`;
  return labels[value] ?? ([0, 1, 2, 3].includes(value) ? undefined : `${value}`);
}

/** A side's piece, to stand beside its name or its moves. */
export function badge(layout, side) {
  return piece(layout.pieces, side, layout.labels === "numbers" ? undefined : layout.labels[side]);
}

/** `kind` is "marks", "chequered", "knights" or "discs".
 * A disc is drawn by the stylesheet alone. */
export function piece(kind, side, text = undefined) {
  if (text !== undefined) {
    const size = /\d$/.test(text) || text.length > 2 ? "ttt-small" : "";
    return html("span", { class: `ttt-piece ttt-glyph ${size}`, "aria-hidden": true }, text);
  }
  const drawing = DRAWINGS[kind === "chequered" ? "marks" : kind];
  return html(
    "span",
    {
      class: `ttt-piece ttt-${kind === "chequered" ? "marks" : kind} ${side === X ? "ttt-x" : "ttt-o"}`,
      "aria-hidden": true,
    },
    drawing && svg("svg", { viewBox: "0 0 100 100" }, drawing(side)),
  );
}

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8] };
PIPS[6] = [0, 2, 3, 5, 6, 8];

/** A roll: a die's face if it is a number from 1 to 6, and otherwise its name. */
export function die(name) {
  if (!Object.hasOwn(PIPS, name)) return html("span", { class: "ttt-die ttt-named" }, name);
  const pips = PIPS[name].map((place) =>
    svg("circle", { cx: 26 + 24 * (place % 3), cy: 26 + 24 * Math.floor(place / 3), r: 9 }),
  );
  return html(
    "span",
    { class: "ttt-die", role: "img", "aria-label": `a die showing ${name}` },
    svg("svg", { viewBox: "0 0 100 100" }, pips),
  );
}
