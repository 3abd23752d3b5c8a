// Moves pieces as it is told. Whether a move is legal is for python-chess to say.
// A move is a text such as "g1f3 Nf3". To castle, the king takes its rook.

export const FILES = "abcdefgh";
export const COLOURS = ["white", "black"];
export const PIECES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

export const opposite = (colour) => (colour === "white" ? "black" : "white");
export const colourOf = (letter) => (letter < "a" ? "white" : "black");
export const kindOf = (letter) => PIECES[letter.toLowerCase()];

/** `to` is where the piece lands. `rook` is the square of a rook that castles. */
export function moveOf(text) {
  const [uci, san] = text.split(" ");
  if (uci === "0000") return { text, uci, san };
  const from = uci.slice(0, 2), to = uci.slice(2, 4);
  if (!san.startsWith("O-O")) return { text, uci, san, from, to, promotion: uci[4] };
  return { text, uci, san, from, to: (to > from ? "g" : "c") + to[1], rook: to };
}

export function positionOf(fen) {
  const [placement, turn, , , , number] = fen.split(" "), pieces = {};
  placement.split("/").forEach((row, index) => {
    [...row.replace(/\d/g, (gap) => " ".repeat(gap))].forEach((letter, file) => {
      if (letter !== " ") pieces[FILES[file] + (8 - index)] = letter;
    });
  });
  return { pieces, turn: turn === "w" ? "white" : "black", number: Number(number) };
}

export function after(position, text) {
  const last = moveOf(text), { from, to, rook, promotion } = last, pieces = { ...position.pieces };
  const isWhite = position.turn === "white";
  if (from) {
    const mover = pieces[from], castled = pieces[rook];
    const isEnPassant = kindOf(mover) === "pawn" && from[0] !== to[0] && !pieces[to];
    if (isEnPassant) delete pieces[to[0] + from[1]];
    delete pieces[from];
    delete pieces[rook];
    pieces[to] = (isWhite ? promotion?.toUpperCase() : promotion) ?? mover;
    if (rook) pieces[(to[0] === "g" ? "f" : "d") + to[1]] = castled;
  }
  return { pieces, last, turn: opposite(position.turn), number: position.number + !isWhite };
}

/** The position before the line, and the one after each of its moves. */
export function positionsAlong(start, line) {
  const positions = [start];
  for (const text of line) positions.push(after(positions.at(-1), text));
  return positions;
}

/** Such as "12...Nf6". Within a line, Black's move needs no number. */
export function labelOf(position, text, isFirst = true) {
  const number = position.turn === "white" ? `${position.number}. ` : isFirst ? `${position.number}...` : "";
  return number + moveOf(text).san;
}
