// Draws a position. Pieces keep their elements from one position to the next, so they slide.
import { element, fill, shape } from "./dom.js";
import { FILES, colourOf, kindOf } from "./position.js";
import { GLYPHS } from "./words.js";

const SQUARES = [..."87654321"].flatMap((rank) => [...FILES].map((file) => file + rank));

export function pieceImage(letter) {
  const attributes = { class: `piece ${colourOf(letter)}`, viewBox: "0 0 100 100", "aria-hidden": "true" };
  return shape("svg", attributes, shape("use", { href: `#${kindOf(letter)}` }));
}

export class Board {
  #pieces = new Map(); // by square
  #layer = element("div.layer.pieces");
  #arrows = shape("svg", { class: "layer", viewBox: "0 0 800 800", "aria-hidden": "true" });
  #badges = element("div.layer", { "aria-hidden": "true" });
  #grid = element("div.squares", { role: "grid", "aria-label": "Board" });
  root = element("div.board", this.#grid, this.#layer, this.#arrows, this.#badges);
  cells = new Map(SQUARES.map((square) => [square, element("div.square", { role: "gridcell", "data-square": square })]));

  constructor(bottom = "white") {
    this.turnTo(bottom);
  }

  turnTo(bottom) {
    this.bottom = bottom;
    this.order = bottom === "white" ? SQUARES : [...SQUARES].reverse();
    const rows = Array.from({ length: 8 }, () => element("div", { role: "row" }));
    this.order.forEach((square, index) => {
      const cell = this.cells.get(square), column = index % 8, row = index >> 3;
      cell.classList.toggle("dark", (column + row) % 2 === 1);
      const coordinate = (kind, text) => element(`span.coordinate.${kind}`, { "aria-hidden": "true" }, text);
      rows[row].append(fill(cell, column === 0 && coordinate("rank", square[1]), row === 7 && coordinate("file", square[0])));
    });
    fill(this.#grid, rows);
    if (this.scene) this.show(this.scene);
  }

  /** An arrow is `{ move, kind }`. A `mark` is shown on the last move's square. */
  show(scene) {
    const { position: { pieces, last, turn }, arrows = [], mark } = this.scene = scene;
    const checked = /[+#]/.test(last?.san) && (turn === "white" ? "K" : "k");
    for (const [square, cell] of this.cells) {
      const letter = pieces[square];
      cell.classList.toggle("last", square === last?.from || square === last?.to);
      cell.classList.toggle("check", letter === checked);
      cell.setAttribute("aria-label", letter ? `${square}, ${colourOf(letter)} ${kindOf(letter)}` : square);
    }
    this.#placePieces(pieces);
    fill(this.#arrows, arrows.filter(({ move }) => move.from).map((arrow) => this.#arrow(arrow)));
    const badge = mark && last?.to && element("div.at", element(`span.badge.${mark}`, GLYPHS[mark] ?? "✓"));
    fill(this.#badges, badge && this.put(badge, this.cornerOf(last.to)));
  }

  pieceAt(square) {
    return this.#pieces.get(square);
  }

  /** In squares, from the top left. */
  cornerOf(square) {
    const index = this.order.indexOf(square);
    return { x: index % 8, y: index >> 3 };
  }

  put(item, { x, y }) {
    item.style.transform = `translate(${100 * x}%, ${100 * y}%)`;
    return item;
  }

  #placePieces(pieces) {
    const spare = [...this.#pieces].filter(([square, image]) => pieces[square] !== image.dataset.letter);
    for (const [square] of spare) this.#pieces.delete(square);
    for (const [square, letter] of Object.entries(pieces)) {
      if (!this.#pieces.has(square)) {
        const index = spare.findIndex(([, image]) => image.dataset.letter === letter);
        const image = index < 0 ? this.#layer.appendChild(element("div.at", { "data-letter": letter }, pieceImage(letter))) : spare.splice(index, 1)[0][1];
        this.#pieces.set(square, image);
      }
      this.put(this.#pieces.get(square), this.cornerOf(square));
    }
    for (const [, image] of spare) image.remove();
  }

  /** The move that was played is dashed, so that colour is not its only sign. */
  #arrow({ move, kind }) {
    const from = this.cornerOf(move.from), to = this.cornerOf(move.to === move.from ? move.rook : move.to);
    const length = 100 * Math.hypot(to.x - from.x, to.y - from.y), neck = length - 40;
    const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
    const transform = `translate(${100 * from.x + 50} ${100 * from.y + 50}) rotate(${angle})`;
    return shape(
      "g",
      { class: `arrow ${kind}`, transform, "data-from": move.from, "data-to": move.to },
      shape("line", { x1: neck + 1, x2: 20 }),
      shape("polygon", { points: `${neck},-23 ${length - 4},0 ${neck},23` }),
    );
  }
}
