// Gives each game on the standings page a board, and a slider to step through it.

function element(tag, className, parent) {
  const made = document.createElement(tag);
  made.className = className;
  parent.append(made);
  return made;
}

function drawSquares(board, text) {
  const rows = text.split(" ");
  board.replaceChildren();
  board.style.setProperty("--columns", rows[0].length);
  for (const mark of rows.join("")) {
    element("span", `mark-${mark}`, board);
  }
}

function setUp(figure) {
  const frames = JSON.parse(figure.dataset.frames);
  const isText = figure.classList.contains("text");
  const board = element(isText ? "pre" : "div", isText ? "" : "board", figure);
  const slider = element("input", "", figure);
  const caption = element("p", "", figure);
  Object.assign(slider, { type: "range", max: frames.length - 1, ariaLabel: "ply" });
  slider.value = slider.max;

  function show() {
    const [status, position] = frames[slider.value];
    caption.textContent = `Ply ${slider.value}. ${status}`;
    if (isText) {
      board.textContent = position;
    } else {
      drawSquares(board, position);
    }
  }
  slider.addEventListener("input", show);
  show();
}

for (const figure of document.querySelectorAll("figure")) {
  setUp(figure);
}
