// Moves that can be picked: a game's list, and a short line that can play itself.
import { button, element, reveal } from "./dom.js";
import { labelOf, moveOf, positionsAlong } from "./position.js";
import { GLYPHS } from "./words.js";

const PLAYING_MILLISECONDS = 900;

export function markSign(mark) {
  return mark && element(`span.badge.${mark}`, { role: "img", "aria-label": mark, title: mark }, GLYPHS[mark]);
}

export class MoveList {
  root = element("div.card.moves", { role: "group", "aria-label": "Moves" });
  #buttons = [];
  #current;

  constructor(onPick) {
    this.onPick = onPick;
    new ResizeObserver(() => reveal(this.root, this.#current)).observe(this.root);
  }

  /** A move is `{ text, glyphs, mark }`: the glyphs are the user's, and the mark is ours. */
  setMoves(start, moves) {
    const offset = Number(start.turn === "black");
    this.root.replaceChildren();
    this.#buttons = moves.map(({ text, glyphs = "", mark }, index) => {
      const isWhite = (index + offset) % 2 === 0, number = start.number + ((index + offset) >> 1);
      if (isWhite || index === 0) this.root.append(element("span.number", `${number}${isWhite ? "." : "..."}`));
      const label = [moveOf(text).san + glyphs, markSign(mark)];
      return this.root.appendChild(button(label, () => this.onPick(index + 1), isWhite ? "move" : "move.second"));
    });
  }

  select(ply) {
    this.#current?.removeAttribute("aria-current");
    this.#current = this.#buttons[ply - 1];
    this.#current?.setAttribute("aria-current", "true");
    reveal(this.root, this.#current);
  }
}

/** `step` moves of the line are on the board. */
export function lineButtons(start, line, step, onPick) {
  const positions = positionsAlong(start, line);
  return line.map((text, index) => {
    const attributes = { type: "button", "aria-current": index + 1 === step && "true", onclick: () => onPick(index + 1) };
    return element("button.move", attributes, labelOf(positions[index], text, index === 0));
  });
}

/** Steps through a line by itself, until it ends or `stop` is called or the view is left. */
export class Autoplay {
  #timer;

  constructor(signal) {
    signal.addEventListener("abort", () => this.stop());
  }

  play(step, last, show) {
    show(step);
    this.stop();
    if (step < last) this.#timer = setTimeout(() => this.play(step + 1, last, show), PLAYING_MILLISECONDS);
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
