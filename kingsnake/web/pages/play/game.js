// A game against the engine. The server holds it, and tells its whole state at each change.
import { addressOf, within } from "../shared/address.js";
import { button, element, fill } from "../shared/dom.js";
import { MoveList } from "../shared/moves.js";
import { COLOURS, labelOf, moveOf, positionOf, positionsAlong } from "../shared/position.js";
import { Stage } from "../shared/stage.js";
import { resultText } from "../shared/words.js";
import { Clocks } from "./clocks.js";
import { ask } from "./connection.js";
import { complain } from "./messages.js";

export function endingText(result, reason) {
  const winner = { "1-0": "White", "0-1": "Black" }[result];
  if (reason === "time out") return `${winner} wins on time.`;
  return `${winner ? `${winner} wins` : "Drawn"} by ${reason.replace(/^fifty/, "the fifty")}.`;
}

class GameView {
  #status = element("section.card.note.task", { "aria-live": "polite" });
  #list = new MoveList((ply) => this.#look(ply));
  #source;
  #signal;
  #stage;
  #clocks;
  #state;
  #positions;
  #ply;
  #hint = null;
  #isResigning = false;

  constructor(source, person, signal) {
    [this.#source, this.#signal, this.#clocks] = [source, signal, new Clocks(signal)];
    this.#stage = new Stage({ bottom: person, onStep: (count) => this.#look(this.#ply + count), onMove: (text) => this.#move(text) });
    fill(this.#stage.side, this.#status, this.#list.root, this.#stage.field.root);
    this.root = this.#stage.root;
    this.root.classList.add("game");
  }

  update(state) {
    const { names, person, elo, moves, ending, clocks } = (this.#state = state);
    [this.#hint, this.#isResigning] = [null, this.#isResigning && !ending];
    this.#positions = positionsAlong(positionOf(state.fen), moves);
    const level = element("small.faint", elo === null ? "full strength" : `${elo} Elo`);
    this.#stage.setPlayers(names, COLOURS.map((colour, index) => [colour !== person && level, this.#clocks.faces[index]]));
    this.#clocks.set(clocks, !ending && this.#positions.at(-1).turn);
    this.#list.setMoves(this.#positions[0], moves.map((text) => ({ text })));
    this.#look(moves.length);
  }

  onKey(event) {
    this.#stage.onKey(event);
  }

  #act(name, given) {
    return ask(name, { source: this.#source, ...given }, { signal: this.#signal }).catch(complain);
  }

  #look(ply) {
    const { moves, legal } = this.#state;
    this.#ply = within(ply, 0, moves.length);
    const present = this.#ply === moves.length && { legal, arrows: this.#hint ? [{ move: moveOf(this.#hint), kind: "best" }] : [] };
    this.#stage.show({ position: this.#positions[this.#ply], ...present });
    this.#list.select(this.#ply);
    const focused = [...this.#status.querySelectorAll("button")].indexOf(document.activeElement);
    fill(this.#status, this.#state.ending ? this.#outcome() : this.#progress(), this.#state.trouble && element("p.fault", this.#state.trouble));
    this.#status.querySelectorAll("button")[focused]?.focus();
  }

  /** The piece moves at once, and goes back only if the server refuses. */
  async #move(text) {
    const before = this.#state, plies = before.moves.length;
    this.#stage.show({ position: positionsAlong(this.#positions[plies], [text])[1] });
    await this.#act("move", { plies, uci: moveOf(text).uci });
    if (this.#state === before) this.#look(plies);
  }

  async #askForHint() {
    const before = this.#state, hint = await this.#act("hint");
    if (this.#state !== before) return;
    this.#hint = hint;
    this.#look(Infinity);
  }

  #takeBackButton() {
    const { moves, canTakeBack } = this.#state;
    return Object.assign(button("Take back", () => this.#act("take_back", { plies: moves.length })), { disabled: !canTakeBack });
  }

  #setResigning(isResigning) {
    this.#isResigning = isResigning;
    this.#look(Infinity);
  }

  #progress() {
    const { moves, legal } = this.#state, now = this.#positions.at(-1);
    if (this.#isResigning) {
      const answers = [button("Yes, resign", () => this.#act("resign"), "primary"), button("Play on", () => this.#setResigning(false))];
      return [element("h2", "Resign this game?"), element("div.tools", answers)];
    }
    const turn = legal.length ? `Your move${now.last?.san.endsWith("+") ? ": you are in check" : ""}` : "Kingsnake is thinking…";
    const last = moves.length > 0 && labelOf(this.#positions.at(-2), moves.at(-1));
    const isPast = this.#ply < moves.length;
    return [
      element("h2", isPast ? "An earlier position" : turn, element("span.faint.score", this.#hint ? `Hint: ${moveOf(this.#hint).san}` : last)),
      element(
        "div.tools",
        isPast ? button("Back to the game", () => this.#look(Infinity), "primary") : Object.assign(button("Hint", () => this.#askForHint()), { disabled: !legal.length }),
        this.#takeBackButton(),
        button("Resign", () => this.#setResigning(true)),
        element("a.button", { href: addressOf({ view: "new" }) }, "New game"),
      ),
    ];
  }

  #outcome() {
    const { result, ending, person, moves, canTakeBack } = this.#state, source = this.#source;
    const winner = { "1-0": "white", "0-1": "black" }[result];
    const link = (label, place, classes = "") => element(`a.button.${classes}`, { href: addressOf(place) }, label);
    return [
      element("h2", winner ? `You ${winner === person ? "won" : "lost"}` : "A draw", element("span.score", resultText(result))),
      element("p", endingText(result, ending)),
      element(
        "div.tools",
        moves.length > 0 && link("Review the game", { view: "review", source }, "primary"),
        link("New game", { view: "new" }),
        canTakeBack && this.#takeBackButton(),
      ),
    ];
  }
}

/** The view is ready with the first state. */
export function gameView({ source }, signal) {
  return new Promise((resolve, reject) => {
    let view;
    const onNews = (state) => {
      view ??= new GameView(source, state.person, signal);
      view.update(state);
      resolve(view);
    };
    ask("watch", { source }, { signal, onNews }).catch((error) => (view ? complain(error) : reject(error)));
  });
}
