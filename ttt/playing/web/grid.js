// The squares: drawing a position, animating a move, and taking clicks and keys.

import { animate, BLOCKED, html, isForTheNotebook, O, once, rebuild, svg, X } from "./dom.js";
import { labelOf, piece } from "./pieces.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LABELS_ON_A_LARGE_BOARD = 12; // the best scores. The rest are shown when pointed at

export class Grid {
  constructor(layout, onPick) {
    this.layout = layout;
    this.columns = layout.letters.length;
    this.values = new Array(layout.rows * this.columns).fill(0);
    this.cells = this.values.map((_, cell) => this.makeCell(cell, onPick));
    this.cells[0].tabIndex = 0;
    this.lines = svg("svg", { class: "ttt-lines", viewBox: `0 0 ${this.columns} ${layout.rows}` });

    const rows = Array.from({ length: layout.rows }, (_, row) => row);
    const labels = (kind, texts) =>
      html(
        "div",
        { class: `ttt-${kind}`, "aria-hidden": true },
        texts.map((text) => html("span", {}, `${text}`)),
      );
    const squares = html(
      "div",
      { class: "ttt-squares", role: "grid", "aria-label": "The board" },
      rows.map((row) =>
        html(
          "div",
          { role: "row" },
          this.cells.slice(row * this.columns, (row + 1) * this.columns),
        ),
      ),
      this.lines,
    );
    squares.addEventListener("keydown", (event) => this.moveFocus(event));
    this.node = html(
      "div",
      { class: `ttt-grid ttt-with-${layout.pieces}` },
      labels("letters", layout.headings[0]),
      labels("numbers", layout.headings[1]),
      squares,
    );
    this.node.style.setProperty("--columns", this.columns);
    this.node.style.setProperty("--rows", layout.rows);
  }

  makeCell(cell, onPick) {
    const [row, col] = this.place(cell);
    return html("div", {
      role: "gridcell",
      tabindex: -1,
      class: `ttt-cell ${(row + col) % 2 ? "ttt-dark" : ""}`,
      "data-name": this.name(cell),
      onclick: once(() => onPick(cell)),
      onkeydown: (event) => {
        const isPress = event.key === "Enter" || event.key === " ";
        if (isPress && !event.repeat && !isForTheNotebook(event)) onPick(cell);
      },
      onfocus: () => {
        for (const other of this.cells) other.tabIndex = other === this.cells[cell] ? 0 : -1;
      },
      onpointerenter: () => this.aimAt(cell),
      onpointerleave: () => this.aimAt(undefined),
    });
  }

  place(cell) {
    return [Math.floor(cell / this.columns), cell % this.columns];
  }

  name(cell) {
    const [row, col] = this.place(cell);
    return col < 26 ? `${this.layout.letters[col]}${row + 1}` : `(${row}, ${col})`;
  }

  moveFocus(event) {
    if (event.key === " " || event.key in ARROWS) event.preventDefault(); // which would scroll
    if (!(event.key in ARROWS)) return;
    const [row, col] = this.place(this.cells.indexOf(event.target));
    const [down, right] = ARROWS[event.key];
    const within = (value, limit) => Math.max(0, Math.min(value, limit - 1));
    const cell =
      within(row + down, this.layout.rows) * this.columns + within(col + right, this.columns);
    this.cells[cell].focus();
  }

  /** Light up the square on which a click here would put a mark. */
  aimAt(cell) {
    this.pointedAt = cell;
    this.aim?.classList.remove("ttt-aim");
    this.aim = this.cells[this.landings?.[cell]];
    this.aim?.classList.add("ttt-aim");
  }

  /** Show a click at once, while Python is still hearing of it. */
  anticipate(landing, side) {
    const isOurs = this.layout.pieces !== "chequered" && labelOf(this.layout, side) === undefined;
    if (landing === undefined || this.values[landing] || !isOurs) return;
    const ghost = piece(this.layout.pieces, side);
    ghost.classList.add("ttt-ghost");
    this.cells[landing].replaceChildren(ghost);
    this.cells[landing].builtFor = undefined;
  }

  /**
   * `scene` has: values (for each cell), last and line (cells), landings ({cell: cell}),
   * scores, and notes ({cell: "played" or "better"}). `mover` is given if the move is to be animated.
   */
  show(scene, mover) {
    const before = this.values;
    this.values = scene.values;
    this.landings = scene.landings;
    // Where every empty square is a move, there is nothing to point out.
    const isEverywhere = this.values.every((value, cell) => !value === cell in scene.landings);
    const hasHints = !this.layout.drops && !(isEverywhere && this.layout.pieces === "marks");
    const scores = new Map(scene.scores.map((score) => [score.cell, score]));
    this.cells.forEach((node, cell) => {
      const marks = {
        last: scene.last.includes(cell),
        line: scene.line.includes(cell),
        picked: scene.picked.includes(this.name(cell)),
        hint: hasHints && scene.landings[cell] === cell,
        score: scores.get(cell),
        note: scene.notes[cell],
      };
      node.classList.toggle("ttt-open", cell in scene.landings);
      rebuild(node, [this.values[cell], marks], () => this.dress(cell, marks));
    });
    this.aimAt(this.pointedAt);
    rebuild(this.lines, scene.line, () => this.strokes(scene.line, mover !== undefined));
    if (mover !== undefined) this.animateMove(before, mover, scene.last);
  }

  dress(cell, { last, line, picked, hint, score, note }) {
    const node = this.cells[cell];
    const value = this.values[cell];
    const label = labelOf(this.layout, value);
    const held = Boolean(label) || (label === undefined && (value === X || value === O));
    const blocked = value === BLOCKED && label === undefined;
    const flags = { last, line, picked, held, hint: hint && !score && !note, blocked };
    for (const [flag, on] of Object.entries(flags))
      node.classList.toggle(`ttt-${flag}`, Boolean(on));

    const words = [
      this.name(cell),
      label ?? this.layout.sides[value] ?? (value ? "blocked" : "empty"),
    ];
    words.push(picked && "chosen");
    words.push(hint && "legal move", last && "last move", line && "in the line", score?.full, note);
    node.setAttribute("aria-label", words.filter(Boolean).join(", "));
    node.title = score ? `${this.name(cell)}: ${score.full}` : "";

    const isLarge = this.columns > 9;
    const text = score && (this.columns > 5 ? score.short : score.full);
    const isLabelled = score && (!isLarge || score.rank < LABELS_ON_A_LARGE_BOARD);
    return [
      held && piece(this.layout.pieces, value, label),
      isLabelled && html("span", { class: `ttt-score ttt-shade${score.shade}` }, text),
      note && html("span", { class: `ttt-note ttt-${note}` }, html("b", {}, note)),
    ];
  }

  /** A stroke through each straight run of three or more of these cells. */
  strokes(cells, isNew) {
    const has = (row, col) =>
      col >= 0 && col < this.columns && cells.includes(row * this.columns + col);
    const found = [];
    for (const [row, col] of cells.map((cell) => this.place(cell))) {
      for (const [down, right] of [
        [0, 1],
        [1, 0],
        [1, 1],
        [1, -1],
      ]) {
        let length = 1;
        while (has(row + length * down, col + length * right)) length += 1;
        if (length < 3 || has(row - down, col - right)) continue;
        const reach = length - 1 + 0.6; // it overshoots each end a little
        const start = `M${col + 0.5 - 0.3 * right} ${row + 0.5 - 0.3 * down}`;
        found.push(svg("path", { d: `${start} l${reach * right} ${reach * down}`, pathLength: 1 }));
      }
    }
    for (const stroke of isNew ? found : []) {
      animate(stroke, { strokeDashoffset: [1.1, 0] }, { duration: 350, delay: 150 });
    }
    return found;
  }

  animateMove(before, mover, last) {
    if (this.layout.pieces === "chequered") {
      const [from, to] = [this.place(last[0]), this.place(last.at(-1))];
      const node = this.cells[last.at(-1)]?.querySelector(".ttt-piece");
      return jump(node, from[0] - to[0], from[1] - to[1]);
    }
    if (labelOf(this.layout, mover) !== undefined) return;
    const changed = this.values.flatMap((value, cell) => (value === before[cell] ? [] : [cell]));
    const arrived = changed.filter((cell) => this.values[cell] === X || this.values[cell] === O);
    const left = changed.filter((cell) => before[cell] === mover && !arrived.includes(cell));
    const placed = arrived.find((cell) => before[cell] === 0) ?? arrived[0];
    for (const cell of arrived) {
      const node = this.cells[cell].querySelector(".ttt-piece");
      const [row, col] = this.place(cell);
      const offset = (from) => this.place(from).map((line, axis) => line - [row, col][axis]);
      if (left.length === 1 && arrived.length === 1) jump(node, ...offset(left[0]));
      else if (before[cell] !== 0) this.flip(cell, before[cell], Math.hypot(...offset(placed)));
      else if (this.layout.drops) drop(node, row);
      else animate(node, { scale: [0.6, 1], opacity: [0.5, 1] }, { duration: 130 });
    }
  }

  /** The old face narrows to an edge, and the new one widens from it. Far discs turn later. */
  flip(cell, oldSide, distance) {
    const newFace = this.cells[cell].querySelector(".ttt-piece");
    const oldFace = piece(this.layout.pieces, oldSide);
    oldFace.classList.add("ttt-old-face");
    this.cells[cell].append(oldFace);
    const delay = 45 * distance;
    animate(oldFace, { scale: ["1 1", "0 1.12"] }, { duration: 130, delay, easing: "ease-in" });
    animate(newFace, { scale: ["0 1.12", "1 1"] }, { duration: 130, delay: delay + 130 });
    setTimeout(() => oldFace.remove(), delay + 300);
  }
}

function jump(node, down, right) {
  const from = (share) => `${100 * right * share}% ${100 * down * share}%`;
  const keyframes = {
    translate: [from(1), from(0.5), from(0)],
    scale: [1, 1.35, 1],
    zIndex: [3, 3],
  };
  animate(node, keyframes, { duration: 320, easing: "ease-in-out" });
}

function drop(node, row) {
  const keyframes = { translate: [`0 ${-100 * row}%`, "0 0"], zIndex: [3, 3] };
  animate(node, keyframes, { duration: 110 + 45 * row, easing: "ease-in" });
}
