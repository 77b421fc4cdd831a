// A game's own drawing, from its `_repr_svg_`. An element with `data-square` can be clicked.

import { html, isForTheNotebook, once } from "./dom.js";

const STYLE = `
  svg { display: block; width: 100%; height: auto; max-height: var(--tallest); }
  svg svg { all: revert; }
  [role="button"] { cursor: pointer; outline: none; }
  [role="button"]:hover, [role="button"]:focus-visible, [aria-pressed="true"] {
    filter: sepia(1) saturate(4) brightness(0.92);
  }`;

export class Drawing {
  constructor(onPick) {
    this.node = html("div", { class: "ttt-drawing" });
    this.root = this.node.attachShadow({ mode: "open" }); // so that its styles stay its own
    const pick = (event) => {
      const square = event.target.closest("[data-square]");
      if (square) onPick(square.dataset.square);
    };
    this.root.addEventListener("click", once(pick));
    this.root.addEventListener("keydown", (event) => {
      if ((event.key !== "Enter" && event.key !== " ") || isForTheNotebook(event)) return;
      event.preventDefault();
      pick(event);
    });
  }

  /** `open` and `picked` are the names of squares. */
  show(source, description, open, picked) {
    if (source !== this.source) {
      const focused = this.root.activeElement?.dataset.square;
      this.source = source;
      this.root.replaceChildren(html("style", {}, STYLE), withoutScripts(source));
      this.squares = [...this.root.querySelectorAll("[data-square]")];
      const again = this.squares.find((square) => square.dataset.square === focused);
      again?.setAttribute("tabindex", -1);
      again?.focus({ preventScroll: true });
    }
    this.root.lastChild.setAttribute("role", "group");
    this.root.lastChild.setAttribute("aria-label", description);
    for (const square of this.squares) {
      const name = square.dataset.square;
      const isOpen = open.includes(name);
      square.setAttribute("role", isOpen || picked.includes(name) ? "button" : "img");
      square.setAttribute("aria-label", name);
      square.setAttribute("tabindex", isOpen ? 0 : -1);
      if (picked.includes(name)) square.setAttribute("aria-pressed", true);
      else square.removeAttribute("aria-pressed");
    }
  }
}

/** It may hold a player's name, or come from a notebook that the reader did not write. */
function withoutScripts(source) {
  const svg = new DOMParser().parseFromString(source, "text/html").querySelector("svg");
  for (const node of [svg, ...svg.querySelectorAll("*")]) {
    if (node.matches("script, foreignObject, set, animate") || !(node instanceof SVGElement))
      node.remove();
    for (const { name, value } of [...node.attributes]) {
      const isLink = name.endsWith("href") && !/^(#|data:image\/)/.test(value);
      if (name.startsWith("on") || isLink) node.removeAttribute(name);
    }
  }
  return svg;
}
