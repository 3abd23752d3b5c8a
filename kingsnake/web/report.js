"use strict";
const SQUARE = 45; // in python-chess's picture
const PIECES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const PLURALS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };
const byId = (id) => document.getElementById(id);
let game, pieces, ply = 0, isFlipped = false;

// Strings among the children become text nodes, so nothing from a game is ever read as markup.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("graph").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function corner(square) {
  const seen = isFlipped ? 63 - square : square;
  return { x: (seen % 8) * SQUARE, y: (7 - (seen >> 3)) * SQUARE };
}

function arrow(squares) {
  const [from, to] = squares.map(corner);
  const length = Math.hypot(to.x - from.x, to.y - from.y), neck = length - 19;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return shape("polygon", {
    class: "arrow",
    points: `8,-4 ${neck},-4 ${neck},-12 ${length},0 ${neck},12 ${neck},4 8,4`,
    transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${angle})`,
  });
}

function drawBoard(move) {
  const size = { width: SQUARE, height: SQUARE };
  pieces.replaceChildren(...(move.squares ?? []).map((square) => shape("rect", { class: "played", ...size, ...corner(square) })));
  for (let index = 0; index < 8; index++) {
    const { x, y } = corner(9 * index);
    pieces.append(shape("text", { class: "coordinate", x: x + SQUARE - 6, y: 8 * SQUARE - 2 }, "abcdefgh"[index]));
    pieces.append(shape("text", { class: "coordinate", x: 1.5, y: y + 8 }, `${index + 1}`));
  }
  const letters = move.pieces.replace(/\d/g, (gap) => " ".repeat(gap)).split("/").reverse().join("");
  [...letters].forEach((letter, square) => {
    const piece = PIECES[letter.toLowerCase()], colour = letter < "a" ? "white" : "black";
    if (piece) pieces.append(shape("use", { href: `#${colour}-${piece}`, ...corner(square) }));
  });
  if (move.arrow) pieces.append(arrow(move.arrow));
}

function drawGraph() {
  const { width, height } = byId("graph").getBoundingClientRect();
  const x = (at) => (at * width) / Math.max(game.moves.length, 1);
  const y = (move) => 5 + (1 - (move?.chance ?? 0.5)) * (height - 12);
  const curve = [game.moves[0], ...game.moves].map((move, at) => `${x(at)},${y(move)}`);
  byId("graph").replaceChildren(
    shape("polygon", { class: "white", points: `0,${height} ${curve.join(" ")} ${width},${height}` }),
    shape("line", { class: "level", x2: width, y1: y(), y2: y() }),
    shape("line", { class: "cursor", x1: x(ply), x2: x(ply), y2: height }),
    ...game.moves.flatMap((move, index) => (move.mark ? [shape("circle", { class: move.mark, cx: x(index + 1), cy: y(move), r: 4.5 })] : [])),
  );
}

function writeNote(move) {
  const heading = move.mark ? `${move.label}${move.glyph} · ${move.mark}` : move.label ?? "Start";
  byId("note").replaceChildren(
    element("h2", "", element("span", move.mark ?? "", heading), element("span", "", move.score ?? "")),
    element("p", "", move.explanation ?? ""),
    element("p", "", move.better ? `Better: ${move.better}` : ""),
    element("p", "remarks", move.remarks),
  );
}

function showPly(wanted) {
  if (game.fault) return;
  ply = Math.max(0, Math.min(wanted, game.moves.length));
  const move = game.moves[ply - 1] ?? game.start, list = byId("moves");
  drawBoard(move);
  drawGraph();
  writeNote(move);
  list.querySelectorAll("button").forEach((button, index) => button.classList.toggle("current", index + 1 === ply));
  list.scrollTop = (list.querySelector(".current")?.offsetTop ?? 0) - list.clientHeight / 2;
}

function sideCard({ name, accuracy, counts }, index) {
  const tallies = Object.entries(counts).map(([mark, count]) => element("p", count ? mark : "number", `${count} ${count === 1 ? mark : PLURALS[mark]}`));
  const figure = element("p", "", element("strong", "", accuracy === null ? "–" : `${Math.round(accuracy)}%`), element("small", "", " accuracy"));
  return element("div", "card", element("p", "", `${name} `, element("small", "", index ? "Black" : "White")), figure, ...tallies);
}

function moveCells(move, index) {
  const button = element("button", `${move.mark ?? ""} ${move.isWhite ? "" : "black"}`, move.san + (move.glyph ?? ""));
  button.onclick = () => showPly(index + 1);
  return move.isWhite || index === 0 ? [element("span", "number", `${move.number}.`), button] : [button];
}

function titleOf({ fault, sides, result }) {
  return fault ? "Not annotated" : `${sides[0].name} – ${sides[1].name}${result === "*" ? "" : `, ${result}`}`;
}

function showGame(source) {
  game = JSON.parse(source.textContent);
  byId("title").textContent = titleOf(game);
  byId("details").textContent = game.fault ?? game.details.join(" · ");
  byId("review").hidden = Boolean(game.fault);
  if (game.fault) return;
  byId("verdict").textContent = game.verdict;
  byId("sides").replaceChildren(...game.sides.map(sideCard));
  byId("moves").replaceChildren(...game.moves.flatMap(moveCells));
  showPly(game.deciding);
}

const ACTIONS = {
  first: () => showPly(0),
  back: () => showPly(ply - 1),
  forward: () => showPly(ply + 1),
  last: () => showPly(Infinity),
  flip: () => { isFlipped = !isFlipped; showPly(ply); },
  verdict: () => showPly(game.deciding || ply),
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", f: "flip" };

addEventListener("DOMContentLoaded", () => {
  const picture = byId("board").querySelector("svg"), sources = document.querySelectorAll("script.game"), menu = byId("games");
  picture.querySelectorAll(":scope > use, desc").forEach((stale) => stale.remove());
  pieces = picture.appendChild(shape("g", { id: "pieces" }));
  byId("review").hidden = menu.hidden = true;
  if (!sources.length) return;
  for (const source of sources) {
    const listed = JSON.parse(source.textContent);
    menu.add(new Option(`${listed.number}. ${titleOf(listed)}`));
  }
  menu.hidden = sources.length === 1;
  menu.onchange = () => showGame(sources[menu.selectedIndex]);
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
  byId("graph").onclick = (event) => {
    const { left, width } = byId("graph").getBoundingClientRect();
    showPly(Math.round(((event.clientX - left) / width) * game.moves.length));
  };
  addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    ACTIONS[KEYS[event.key]]();
  });
  addEventListener("resize", () => showPly(ply));
  showGame(sources[0]);
});
