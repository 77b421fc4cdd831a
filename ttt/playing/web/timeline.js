// Which position is on show. Python may be several moves ahead, and each is seen before the next.

import { CHANCE } from "./dom.js";

const PAUSE = 450; // milliseconds for which a move is on show before the next one
const PAUSE_BETWEEN_AGENTS = 800;
const PAUSE_TO_READ = 1100; // for a pass or a roll

export class Timeline {
  /** `onShow(isNewMove)` is called whenever another position is to be drawn. */
  constructor(onShow) {
    this.onShow = onShow;
    this.frames = [];
    this.shown = 0;
    this.target = 0; // where it is heading, a move at a time
    this.readyAt = 0;
    this.people = [];
    this.isVariation = false; // are the last frames a review's, and not the game's?
  }

  get last() {
    return this.frames.length - 1;
  }

  get isAtEnd() {
    return this.shown === this.last;
  }

  /** Has the player gone back, or off along a line that was not played? */
  get isLookingBack() {
    return this.target < this.last || this.isVariation;
  }

  get frame() {
    return this.frames[this.shown];
  }

  /** Take on a new list of frames. If it only adds moves to what was being followed, play them. */
  follow(frames, isPlayed) {
    const same = (frame, ply) => JSON.stringify(frame) === JSON.stringify(this.frames[ply]);
    const isLonger =
      frames.length >= this.frames.length && this.frames.every((_, ply) => same(frames[ply], ply));
    const wasFollowing = this.target === this.last;
    const isFirst = this.frames.length === 0;
    this.frames = frames;
    if (isFirst || !isLonger || !isPlayed) this.goTo(this.last);
    else if (wasFollowing) this.playTo(this.last);
  }

  goTo(ply) {
    clearTimeout(this.timer);
    this.shown = Math.max(0, Math.min(ply, this.last));
    this.target = this.shown;
    this.readyAt = performance.now() + PAUSE;
    this.onShow(false);
  }

  /** One move on, with its animation and no wait. */
  stepForward() {
    this.readyAt = 0;
    this.playTo(Math.min(this.shown + 1, this.last));
  }

  playTo(ply) {
    clearTimeout(this.timer);
    this.target = ply;
    if (this.shown >= ply) return;
    const next = this.frames[this.shown + 1];
    const isOwnClick = this.people.includes(next.by) && !next.notice && !this.isVariation;
    const wait = isOwnClick ? 0 : this.readyAt - performance.now();
    if (wait > 0) {
      this.timer = setTimeout(() => this.playTo(this.target), wait);
      return;
    }
    this.shown += 1;
    const usual = this.people.length && !this.isVariation ? PAUSE : PAUSE_BETWEEN_AGENTS;
    this.readyAt = performance.now() + (next.notice || next.by === CHANCE ? PAUSE_TO_READ : usual);
    this.onShow(true);
    this.playTo(this.target);
  }

  /** What is on each cell, and which cells the last move put a piece on. */
  position(cellCount) {
    const values = new Array(cellCount).fill(0);
    let last = [];
    for (const { changes = [], by, path } of this.frames.slice(0, this.shown + 1)) {
      const arrivals = changes.filter(([, value]) => value === by).map(([cell]) => cell);
      const onEmptyCells = arrivals.filter((cell) => values[cell] === 0);
      last = path ?? (onEmptyCells.length ? onEmptyCells : arrivals);
      for (const [cell, value] of changes) values[cell] = value;
    }
    return { values, last };
  }

  /** The game's own drawing, if it has one. Each frame edits the one before it. */
  get drawing() {
    let source = "";
    for (const { edit } of this.frames.slice(0, this.shown + 1)) {
      const [head, middle, tail] = edit ?? [0, "", 0];
      source = source.slice(0, head) + middle + source.slice(source.length - tail);
    }
    return source;
  }

  stop() {
    clearTimeout(this.timer);
  }
}
