// The layout of every view with a board: the players, the controls, and two panels beside them.
import { Board, pieceImage } from "./board.js";
import { element, fill, shape } from "./dom.js";
import { Hand } from "./hand.js";
import { COLOURS, opposite } from "./position.js";
import { MoveField } from "./typing.js";

const CONTROLS = [
  ["Home", "First position", "M7 5v14M18 5l-7 7 7 7"],
  ["ArrowLeft", "Previous move", "M15 5l-7 7 7 7"],
  ["ArrowRight", "Next move", "M9 5l7 7-7 7"],
  ["End", "Last position", "M17 5v14M6 5l7 7-7 7"],
  ["F", "Flip the board", "M8 20V4L4 8M16 4v16l4-4"],
];
const STEPS = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };

export class Stage {
  side = element("div.side");
  aside = element("div.aside");
  #bars = { white: element("div.player"), black: element("div.player") };
  #gauge = element("div.gauge", { "aria-hidden": "true" }, element("div"));
  #table = element("div.table");
  #onStep;
  #hand;

  /** `onStep` gets a number of moves, which may be infinite. With `onMove`, pieces can be moved. */
  constructor({ bottom = "white", onStep, onMove }) {
    this.board = new Board(bottom);
    this.#onStep = onStep;
    if (onMove) {
      this.#hand = new Hand(this.board, onMove);
      this.field = new MoveField((moves) => this.#hand.make(moves));
    }
    const controls = CONTROLS.map(([key, label, d]) => {
      const attributes = { type: "button", "aria-label": label, title: label, onclick: () => this.#press(key) };
      return element("button", attributes, shape("svg", { viewBox: "0 0 24 24", class: "icon" }, shape("path", { d })));
    });
    this.root = element("div.stage", this.#table, element("div.controls", controls), element("div.panels", this.side, this.aside));
    this.#table.append(this.#bars.black, this.#gauge, this.board.root, this.#bars.white);
    this.turnTo(bottom);
  }

  turnTo(bottom) {
    this.board.turnTo(bottom);
    this.#table.dataset.bottom = bottom;
    this.#table.prepend(this.#bars[opposite(bottom)]);
    this.#table.append(this.#bars[bottom]);
  }

  /** Each list is White's and then Black's. */
  setPlayers(names, extras = []) {
    COLOURS.forEach((colour, index) => {
      const name = element("span.name", { title: `${names[index]} (${colour})` }, names[index]);
      fill(this.#bars[colour], pieceImage("Kk"[index]), name, extras[index]);
    });
  }

  /** White's chances, from 0 to 1; or nothing, to hide them. */
  setGauge(chance) {
    this.#gauge.classList.toggle("shown", chance != null);
    this.#gauge.style.setProperty("--chance", chance ?? 0.5);
  }

  /** The board's scene, with the `legal` moves that may be made in it. */
  show(scene) {
    this.board.show(scene);
    this.#hand?.allow(scene.legal ?? []);
    this.field?.allow(scene.legal ?? []);
  }

  /** Where pieces can be moved, the first letter of a move begins typing it. */
  onKey(event) {
    const { key, target } = event, isEmptyField = target === this.field?.input && !target.value;
    if (target.matches("input, textarea") && !isEmptyField) return;
    if (this.field && /^[a-hknqroKNBQRO0]$/.test(key)) this.field.input.focus();
    else if (key in STEPS || key.toUpperCase() === "F") {
      event.preventDefault();
      this.#press(key);
    }
  }

  #press(key) {
    if (key in STEPS) this.#onStep(STEPS[key]);
    else this.turnTo(opposite(this.board.bottom));
  }
}
