// Lets a person move on a board: by dragging, by two taps, or with the arrow keys and Enter.
import { pieceImage } from "./board.js";
import { element } from "./dom.js";
import { PIECES, moveOf } from "./position.js";

const DRAG_PIXELS = 4;
const CURSOR_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Hand {
  #board;
  #onMove;
  #legal = [];
  #selected = null;
  #drag = null;
  #chooser = null;

  constructor(board, onMove) {
    [this.#board, this.#onMove] = [board, onMove];
    const { root, cells, order } = board;
    for (const cell of cells.values()) cell.tabIndex = -1;
    cells.get(order[52]).tabIndex = 0;
    root.onpointerdown = (event) => this.#press(event);
    root.onmousedown = (event) => event.preventDefault(); // the arrow keys go on stepping through moves
    root.onpointermove = (event) => this.#pull(event);
    root.onpointerup = (event) => this.#release(event);
    root.onpointercancel = () => this.#putBack();
    root.onkeydown = (event) => this.#key(event);
    // A tap's late click would land on the choice of promotion that it has just opened.
    root.addEventListener("touchend", (event) => event.cancelable && event.target.closest(".square") && event.preventDefault());
  }

  /** The moves that may be made now. */
  allow(texts) {
    if (texts.join() === this.#legal.map((move) => move.text).join()) return;
    this.#legal = texts.map(moveOf);
    this.#putBack();
    this.#closeChooser();
    this.#select(null);
  }

  /** Makes one of `moves`, which differ at most in their promotion. */
  make(moves) {
    this.#select(null);
    if (moves.length === 1) return this.#onMove(moves[0].text);
    const isWhite = this.#board.scene.position.turn === "white";
    const choices = [..."qrbn"].map((letter) => {
      const onclick = () => this.make(moves.filter((move) => move.promotion === letter));
      const attributes = { type: "button", "aria-label": `Promote to a ${PIECES[letter]}`, "data-letter": letter, onclick };
      return element("button", attributes, pieceImage(isWhite ? letter.toUpperCase() : letter));
    });
    this.#chooser = element("div.layer.promotion", { role: "dialog", "aria-label": "Promotion" }, element("div", choices));
    this.#chooser.onclick = () => this.#closeChooser();
    this.#board.root.append(this.#chooser);
    choices[0].focus();
  }

  #closeChooser() {
    this.#chooser?.remove();
    this.#chooser = null;
  }

  /** A king castles by going to its rook, or to its own square if no plain move leads there. */
  #movesTo(square) {
    const own = square === this.#selected ? [] : this.#legal.filter((move) => move.from === this.#selected);
    const plain = own.filter((move) => (move.rook ?? move.to) === square);
    return plain.length ? plain : own.filter((move) => move.to === square);
  }

  #select(square) {
    this.#selected = this.#legal.some((move) => move.from === square) ? square : null;
    for (const [name, cell] of this.#board.cells) {
      const isTarget = this.#movesTo(name).length > 0;
      cell.classList.toggle("movable", this.#legal.some((move) => move.from === name));
      cell.classList.toggle("target", isTarget);
      cell.classList.toggle("occupied", isTarget && Boolean(this.#board.pieceAt(name)));
      cell.setAttribute("aria-selected", name === this.#selected);
    }
  }

  #touch(square) {
    const moves = this.#movesTo(square);
    if (moves.length) this.make(moves);
    else this.#select(square === this.#selected ? null : square);
  }

  /** In squares, from the top left; with the square there, if it is on the board. */
  #locate({ clientX, clientY }) {
    const { left, top, width } = this.#board.root.getBoundingClientRect();
    const x = (8 * (clientX - left)) / width, y = (8 * (clientY - top)) / width;
    const isOnBoard = Math.min(x, y) >= 0 && Math.max(x, y) < 8;
    return { x, y, square: isOnBoard ? this.#board.order[8 * Math.floor(y) + Math.floor(x)] : null };
  }

  #press(event) {
    if (this.#chooser || event.button || !event.isPrimary) return;
    const { square } = this.#locate(event), wasSelected = square === this.#selected;
    const isOrigin = !this.#movesTo(square).length && this.#legal.some((move) => move.from === square);
    if (isOrigin) this.#select(square);
    this.#drag = { square, start: event, image: isOrigin && this.#board.pieceAt(square), isTouch: wasSelected || !isOrigin };
    this.#board.root.setPointerCapture(event.pointerId);
  }

  #pull(event) {
    const { image, start } = this.#drag ?? {};
    if (!image || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_PIXELS) return;
    const { x, y } = this.#locate(event);
    image.classList.add("dragged");
    this.#board.put(image, { x: x - 0.5, y: y - 0.5 });
  }

  #release(event) {
    if (!this.#drag) return;
    const { square: origin, image, isTouch } = this.#drag, { square } = this.#locate(event);
    const moves = image ? this.#movesTo(square) : [];
    if (moves.length) this.make(moves);
    else if (square !== origin) this.#select(null);
    else if (isTouch) this.#touch(square);
    this.#putBack();
  }

  /** A dropped piece is at its square at once. */
  #putBack() {
    const image = this.#drag?.image;
    this.#drag = null;
    if (!image) return;
    this.#board.show(this.#board.scene);
    image.getBoundingClientRect();
    image.classList.remove("dragged");
  }

  #key(event) {
    const { square } = event.target.dataset, step = CURSOR_STEPS[event.key];
    if (event.key === "Escape") {
      this.#closeChooser();
      this.#select(null);
    } else if (this.#chooser) {
      const choices = [...this.#chooser.querySelectorAll("button")];
      const typed = choices.find((choice) => choice.dataset.letter === event.key.toLowerCase());
      if (!typed && !step) return;
      if (typed) typed.click();
      else choices.at((choices.indexOf(event.target) + step[0] + step[1]) % choices.length).focus();
    } else if (step) {
      const { x, y } = this.#board.cornerOf(square), onBoard = (value) => Math.max(0, Math.min(value, 7));
      const next = this.#board.cells.get(this.#board.order[8 * onBoard(y + step[1]) + onBoard(x + step[0])]);
      event.target.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    } else if (event.key === "Enter" || event.key === " ") this.#touch(square);
    else return;
    event.preventDefault();
  }
}
