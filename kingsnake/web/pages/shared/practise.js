// Errors as puzzles. The place is a `puzzle`, counted from 1.
import { addressOf, go, within } from "./address.js";
import { button, downloadButton, element, fill, reveal } from "./dom.js";
import { Autoplay, lineButtons } from "./moves.js";
import { after, labelOf, moveOf, positionOf, positionsAlong } from "./position.js";
import { Stage } from "./stage.js";
import { capital, counted, joined, occasion, pairing } from "./words.js";

export function exportButton(puzzles) {
  return downloadButton("Export as PGN", "mistakes.pgn", () => puzzles.map(({ pgn }) => `${pgn}\n\n`).join(""));
}

const keyOf = ({ fen, played }) => `${fen} ${played}`;

export class PractiseView {
  #note = element("section.card.note.task", { "aria-live": "polite" });
  #list = element("nav.card.puzzles", { "aria-label": "Puzzles" });
  #stage = new Stage({ onStep: (count) => this.#step(count), onMove: (text) => this.#attempt(text) });
  root = this.#stage.root;
  #puzzles;
  #host;
  #autoplay;
  #index;
  #puzzle;
  #start;
  #answers;
  #tried = null; // `{ line, fault, isShown }`
  #at = 0;

  /**
   * The `host` has the `base` place, a `signal`, `answersTo(puzzle)`, `gameAddress(puzzle)`, a set
   * of what is `solved`, and any `tools`.
   */
  constructor(puzzles, host) {
    [this.#puzzles, this.#host, this.#autoplay] = [puzzles, host, new Autoplay(host.signal)];
    fill(this.#stage.side, this.#note, this.#stage.field.root);
    fill(this.#stage.aside, this.#list, element("div.tools", exportButton(puzzles), host.tools));
    this.root.classList.add("practise");
  }

  show(place) {
    const puzzles = this.#puzzles;
    if (!place.puzzle) return go(this.#placeOf(Math.max(this.#nextUnsolved(-1), 0)), { replaces: true });
    this.#index = within(place.puzzle, 1, puzzles.length) - 1;
    const puzzle = (this.#puzzle = puzzles[this.#index]);
    this.#start = { ...positionOf(puzzle.fen), last: puzzle.previous && moveOf(puzzle.previous) };
    this.#answers = this.#host.answersTo(puzzle);
    this.#stage.turnTo(this.#start.turn);
    this.#stage.setPlayers(puzzle.names);
    this.#retry();
  }

  onKey(event) {
    if (event.key === "Escape" && this.#tried) this.#retry();
    else this.#stage.onKey(event);
  }

  #placeOf(index) {
    return { ...this.#host.base, puzzle: index + 1 };
  }

  /** After `index`, and round again; -1 if there is none. */
  #nextUnsolved(index) {
    const open = [...this.#puzzles.keys()].filter((at) => at !== index && !this.#host.solved.has(keyOf(this.#puzzles[at])));
    return open.find((at) => at > index) ?? open[0] ?? -1;
  }

  #retry() {
    this.#tried = null;
    this.#draw(0);
    this.#writeList();
  }

  async #attempt(text) {
    const puzzle = this.#puzzle;
    this.#stage.show({ position: after(this.#start, text) });
    fill(this.#note, element("h2", "Checking…"));
    const answers = await this.#answers;
    if (puzzle !== this.#puzzle) return;
    this.#tried = answers?.find(({ line }) => line[0] === text);
    if (!this.#tried) return this.#retry();
    if (!this.#tried.fault) this.#host.solved.add(keyOf(puzzle));
    this.#writeList();
    this.#play(this.#tried.fault ? this.#tried.line.length : 1);
  }

  #giveUp() {
    this.#tried = { line: this.#puzzle.better, isShown: true };
    this.#play(this.#tried.line.length);
  }

  #play(last) {
    this.#autoplay.play(1, last, (step) => this.#draw(step));
    this.#note.querySelector(".primary")?.focus({ preventScroll: true });
  }

  #step(count) {
    if (this.#tried) this.#draw(within(this.#at + count, 0, this.#tried.line.length));
  }

  #draw(step) {
    const puzzle = this.#puzzle, tried = this.#tried, hadFocus = this.#note.contains(document.activeElement);
    this.#autoplay.stop();
    this.#at = step;
    if (tried) {
      const position = positionsAlong(this.#start, tried.line)[step];
      this.#stage.show({ position, mark: step === 1 && (tried.fault ? "mistake" : "good") });
    } else {
      const legal = puzzle.legal ?? puzzle.answers.map(({ line }) => line[0]);
      this.#stage.show({ position: this.#start, legal, arrows: [{ move: moveOf(puzzle.played), kind: "played" }] });
    }
    const source = element("a", { href: this.#host.gameAddress(puzzle) }, "See it in the game");
    const count = `Puzzle ${this.#index + 1} of ${this.#puzzles.length}`;
    fill(this.#note, tried ? this.#outcome() : this.#question(), element("p.faint", count, " · ", source));
    if (hadFocus) this.#note.querySelector(".primary")?.focus({ preventScroll: true });
  }

  #nextButton(classes) {
    const next = this.#nextUnsolved(this.#index);
    return next >= 0 && button(classes ? "Next puzzle" : "Skip", () => go(this.#placeOf(next)), classes);
  }

  #question() {
    return [
      element("h2", `Find a better move for ${capital(this.#start.turn)}`),
      element("p", `${this.#puzzle.label} was played here (the dashed arrow).`),
      element("div.tools", button("Show the answer", () => this.#giveUp()), this.#nextButton()),
    ];
  }

  #outcome() {
    const { line, fault, isShown } = this.#tried, { better, causes, label } = this.#puzzle;
    const move = labelOf(this.#start, line[0]), isBest = line[0] === better[0];
    const moves = element("div.line", lineButtons(this.#start, line, this.#at, (step) => this.#draw(step)));
    const again = button("Try again", () => this.#retry(), fault && "primary");
    if (fault) {
      const tools = element("div.tools", again, button("Show the answer", () => this.#giveUp()));
      return [element("h2.bad", `✗ ${move} is not good enough`), tools, element("p", fault), moves];
    }
    const praise = isBest ? `✓ ${move} is the best move` : `✓ ${move} is a good move`;
    const isDone = this.#puzzles.every((puzzle) => this.#host.solved.has(keyOf(puzzle)));
    return [
      element(isShown ? "h2" : "h2.right", isShown ? `${move} was best` : praise),
      element("div.tools", this.#nextButton("primary"), again),
      element("p", !isBest && `${moveOf(better[0]).san} was the engine's choice. `, `The game's ${label} was ${causes.join(", ").toLowerCase()}.`),
      moves,
      isDone && element("p.right", "That is all of them solved. Well done!"),
    ];
  }

  #writeList() {
    const rows = this.#puzzles.map((puzzle, index) => {
      const attributes = { href: addressOf(this.#placeOf(index)), "aria-current": index === this.#index && "true" };
      const tick = this.#host.solved.has(keyOf(puzzle)) && element("span.badge.good", { role: "img", "aria-label": "solved" }, "✓");
      return element("a.row", attributes, element("span", puzzle.label, tick), element("small.faint.name", joined(pairing(puzzle), occasion(puzzle))));
    });
    const solved = this.#puzzles.filter((puzzle) => this.#host.solved.has(keyOf(puzzle))).length;
    fill(this.#list, element("h3", `${solved} of ${counted(rows.length, "puzzle")} solved`), rows);
    reveal(this.#list, rows[this.#index]);
  }
}
