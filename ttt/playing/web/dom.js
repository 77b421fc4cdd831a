// Making elements. Text always goes in as text, so a name can never become markup.

export const X = 1;
export const O = 2;
export const BLOCKED = 3;
export const CHANCE = -1;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

/** html("p", { class: "note" }, "some text", anotherElement) */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A click handler that takes a double-click as one click. */
export function once(action) {
  return (event) => {
    if (event.detail <= 1) action(event);
  };
}

/** A double-click counts as one click, unless the button is one that people press repeatedly. */
export function button(label, action, attributes = {}, repeats = false) {
  const node = html("button", { type: "button", ...attributes }, label);
  // It is greyed out by aria-disabled, since a button that is really disabled drops the focus.
  const press = () => node.getAttribute("aria-disabled") !== "true" && action();
  node.addEventListener("click", repeats ? press : once(press));
  return node;
}

/** A screen reader repeats a live region whenever it is written to, so write only what is new. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Rebuild a node's children only when their `key` changes, so that they keep the focus. */
export function rebuild(node, key, makeChildren) {
  const written = JSON.stringify(key ?? null);
  if (node.builtFor === written) return;
  const focused = [...node.querySelectorAll("button, select")].indexOf(document.activeElement);
  node.builtFor = written;
  node.replaceChildren();
  fill(node, {}, [makeChildren()].flat());
  node.querySelectorAll("button, select")[focused]?.focus({ preventScroll: true });
}

/** Shift+Enter, Ctrl+S and the like are the notebook's, even while the board has the focus. */
export function isForTheNotebook(event) {
  if (event.key === "Enter")
    return event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  return (event.ctrlKey || event.metaKey) && !"acvxyz".includes(event.key.toLowerCase());
}

export function animate(node, keyframes, timing) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  node?.animate(keyframes, { easing: "ease-out", fill: "backwards", ...timing });
}
