// A reviewed game. Its place is a `ply`; within an error, also a `line` and a `step` along it.
// Step 0 of either line is the position in which the choice was made.
import { addressOf, go, within } from "./address.js";
import { button, element, fill, reveal } from "./dom.js";
import { Graph } from "./graph.js";
import { Autoplay, MoveList, lineButtons, markSign } from "./moves.js";
import { labelOf, moveOf, positionOf, positionsAlong } from "./position.js";
import { Stage } from "./stage.js";
import { detailsLine, sidesCard, verdictCards } from "./summary.js";
import { capital, joined } from "./words.js";

const LINES = { refutation: "Why it fails", better: "Better" };

function choiceArrows({ text, better }) {
  return [{ move: moveOf(text), kind: "played" }, { move: moveOf(better[0]), kind: "best" }];
}

export class ReviewView {
  #note = element("section.card.note", { "aria-live": "polite" });
  #list = new MoveList((ply) => go(this.#opening(ply)));
  #game;
  #base;
  #positions;
  #stage;
  #graph;
  #autoplay;
  #at;

  /** `base` is the place that names the game. `tools` go below its summary. */
  constructor(game, { base, signal, practiseAddress, tools }) {
    [this.#game, this.#base, this.#autoplay] = [game, base, new Autoplay(signal)];
    this.#positions = positionsAlong(positionOf(game.start.fen), game.moves.map(({ text }) => text));
    this.#graph = new Graph([game.start, ...game.moves], (ply) => go(this.#opening(ply)));
    this.#list.setMoves(this.#positions[0], game.moves);
    const stage = (this.#stage = new Stage({ bottom: game.own[0], onStep: (count) => this.#step(count) }));
    stage.setPlayers(game.names);
    fill(stage.side, this.#note, this.#graph.root, this.#list.root);
    const verdict = verdictCards(game, this.#positions, (ply) => addressOf(this.#opening(ply)));
    fill(stage.aside, verdict, sidesCard(game, practiseAddress), tools, detailsLine(game));
    this.root = stage.root;
    this.root.classList.add("review");
  }

  /** Of the game's position that is shown, or that the line on the board leaves from. */
  get ply() {
    return this.#at.ply - Boolean(this.#at.line);
  }

  show(place) {
    const { moves, start, verdict } = this.#game;
    if (place.ply === undefined) place = this.#opening(verdict.ply ?? 0);
    const ply = within(place.ply, 0, moves.length), move = moves[ply - 1] ?? start;
    const line = move.mark && Object.hasOwn(LINES, place.line) ? place.line : null;
    this.#at = { ply, move, line, step: line ? within(place.step, 0, move[line].length) : null };
    this.#autoplay.stop();
    this.#stage.show(this.#scene());
    this.#stage.setGauge((line === "better" ? moves[ply - 2] ?? start : move).chance);
    this.root.classList.toggle("in-line", this.#at.step > 0);
    this.#writeNote();
    this.#graph.select(ply);
    this.#list.select(ply);
  }

  onKey(event) {
    if (event.key === "Escape" && this.#at.line) this.#leaveLine();
    else this.#stage.onKey(event);
  }

  /** An error opens on its choice. */
  #opening(ply) {
    return { ...this.#base, ply, ...(this.#game.moves[ply - 1]?.mark && { line: "better", step: 0 }) };
  }

  #leaveLine() {
    go({ ...this.#base, ply: this.#at.ply });
  }

  #goAlong(line, step) {
    go({ ...this.#base, ply: this.#at.ply, line, step }, { isStep: true });
  }

  #step(count) {
    const { ply, move, line, step } = this.#at;
    if (step > 0) return this.#goAlong(line, within(step + count, 0, move[line].length));
    const from = line && count > 0 ? ply - 1 : ply;
    go({ ...this.#base, ply: within(from + count, 0, this.#game.moves.length) }, { isStep: true });
  }

  #scene() {
    const { ply, move, line, step } = this.#at, next = this.#game.moves[ply];
    if (!line) return { position: this.#positions[ply], mark: move.mark, arrows: next?.mark && !move.mark ? choiceArrows(next) : [] };
    const position = positionsAlong(this.#positions[ply - 1], move[line])[step];
    if (step === 0) return { position, arrows: choiceArrows(move) };
    return { position, mark: step === 1 && (line === "better" ? "good" : move.mark) };
  }

  #lineRow(name) {
    const { ply, move, line, step } = this.#at, show = (to) => this.#goAlong(name, to);
    const play = button(["▶ ", LINES[name]], () => this.#autoplay.play(1, move[name].length, show), "small");
    const buttons = lineButtons(this.#positions[ply - 1], move[name], line === name && step, show);
    return element(`div.line.${name}`, play, buttons);
  }

  /** What the arrows mean, or the way back from a line. */
  #footnote() {
    const { ply, move, line, step } = this.#at, next = this.#game.moves[ply];
    const legend = ({ text, better }) => `Dashed: ${moveOf(text).san}, played. Solid: ${moveOf(better[0]).san}, better.`;
    if (step > 0) return button("↩ Back to the game", () => this.#leaveLine(), "small.primary");
    if (line) return element("p.faint", legend(move));
    if (move.mark) return button("Show the choice", () => go(this.#opening(ply)), "small");
    return next?.mark && element("p.faint", `The next move is ${next.mark === "inaccuracy" ? "an" : "a"} ${next.mark}. ${legend(next)}`);
  }

  #writeNote() {
    const { ply, move } = this.#at, hadFocus = this.#note.contains(document.activeElement);
    const label = ply ? labelOf(this.#positions[ply - 1], move.text) + (move.glyphs ?? "") : "Start";
    const title = element("span", joined(label, move.mark && capital(move.mark)), markSign(move.mark));
    fill(
      this.#note,
      element("h2", title, element("span.score", move.score)),
      move.mark && [element("p.why", move.explanation), Object.keys(LINES).map((name) => this.#lineRow(name))],
      element("div.footnote", this.#footnote()),
      move.remarks && element("p.remarks", move.remarks),
    );
    const current = this.#note.querySelector("[aria-current]");
    if (current) reveal(current.parentElement, current);
    if (hadFocus) (current ?? this.#note.querySelector("button"))?.focus({ preventScroll: true });
  }
}
