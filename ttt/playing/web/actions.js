// The buttons. Each has a place of its own, so none moves under the pointer.

import { button, rebuild, setText } from "./dom.js";

export function backToTheGame(board) {
  return {
    label: "Back to the game",
    shown: board.timeline.isVariation,
    main: true,
    act: () => board.goTo(board.mistake.ply, board.mistake),
  };
}

export function actionsOf(board) {
  const { view, timeline, isBusy } = board;
  const isOver = view.frames.at(-1).turn === null && (timeline.isAtEnd || timeline.isLookingBack);
  const isWatched = view.people.length === 0 && !isOver;
  const isStalled = view.people.length > 0 && view.waiting && Boolean(view.problem);
  const hasMoves = view.frames.length > 1;

  const step = () => {
    board.goTo(Infinity);
    if (!board.pending) board.send("step");
  };
  const playOrPause = () => {
    board.isPlayingOut = !board.isPlayingOut;
    // Asking for a move is also what clears a problem, which would hold the game up.
    if (board.isPlayingOut && view.problem) step();
    else board.goTo(Infinity);
  };
  const main = [
    backToTheGame(board),
    {
      label: "Play on from here",
      shown: timeline.isLookingBack && !view.isSecret,
      main: true,
      grey: isBusy,
      act: () => board.send("branch", { ply: timeline.shown }),
    },
    {
      label: board.isPlayingOut ? "Pause" : "Play out",
      shown: isWatched,
      main: true,
      act: playOrPause,
    },
    { label: "Try again", shown: isStalled, main: true, grey: isBusy, act: step },
  ];
  return [
    {
      label: "Undo",
      shown: !view.isSecret,
      grey: !hasMoves || timeline.isLookingBack || (isBusy && board.pending.action !== "undo"),
      repeats: true,
      act: () => board.send("undo"),
    },
    {
      label: isOver ? "Rematch" : "New game",
      shown: true,
      grey: !hasMoves && !isBusy,
      act: () => board.send("new"),
    },
    {
      label: "Review",
      shown: !view.hasSecrets,
      main: isOver && !view.review,
      grey: !hasMoves || isBusy || board.isPlayingOut || Boolean(view.review),
      act: () => board.send("review"),
    },
    main.find((action) => action.shown) ?? { label: "", shown: false },
    { label: "Step", shown: isWatched, grey: board.isPlayingOut || isBusy, act: step },
    {
      label: view.shelved === "review" ? "Back to the review" : "Previous game",
      shown: Boolean(view.shelved),
      grey: isBusy,
      act: () => board.send("restore"),
    },
  ];
}

export function showActions(node, actions) {
  node.actions = actions;
  rebuild(node, actions.length, () =>
    actions.map(({ repeats }, place) => button("", () => node.actions[place].act(), {}, repeats)),
  );
  actions.forEach(({ label, shown, main = false, grey = false }, place) => {
    const each = node.children[place];
    setText(each, label);
    each.style.visibility = shown ? "" : "hidden";
    each.classList.toggle("ttt-main", main);
    each.setAttribute("aria-disabled", grey);
  });
}
