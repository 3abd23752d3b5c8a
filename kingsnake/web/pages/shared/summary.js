// A reviewed game in brief: the verdict, the turning points, and how each side played.
import { element } from "./dom.js";
import { markerIcon } from "./graph.js";
import { markSign } from "./moves.js";
import { COLOURS, labelOf } from "./position.js";
import { capital, counted, joined, occasion, percent, resultText } from "./words.js";

/** `addressAt(ply)` opens a move. */
export function verdictCards(game, positions, addressAt) {
  const { sentence, ply } = game.verdict, standings = [game.start, ...game.moves];
  const point = (at) => {
    const { text, mark } = standings[at], before = positions[at - 1];
    const own = (index) => percent(before.turn === "white" ? standings[index].chance : 1 - standings[index].chance);
    const change = element("span.faint", `${capital(before.turn)} ${own(at - 1)} → ${own(at)}`);
    return element("a.row", { href: addressAt(at) }, element("span", element("u", labelOf(before, text)), markSign(mark)), change);
  };
  const points = game.points.length ? game.points.map(point) : element("p", "No move gave anything away.");
  return [
    element("h2.card.verdict", ply ? element("a", { href: addressAt(ply) }, sentence) : sentence),
    element("section.card.points", element("h3", "Turning points"), points),
  ];
}

/** `practiseAddress(colour)` leads to that side's puzzles. */
export function sidesCard(game, practiseAddress) {
  const side = (colour, index) => {
    const { accuracy, counts } = game.sides[index], name = game.names[index];
    const puzzles = game.puzzles.filter(({ fen }) => fen.includes(` ${colour[0]} `)).length;
    return element(
      "div",
      element("h3.name", { title: name }, name),
      element("p", element("strong", accuracy === null ? "–" : percent(accuracy / 100)), element("small.faint", " accuracy")),
      Object.entries(counts).map(([mark, count]) => element(count ? "p" : "p.faint", markerIcon(mark), counted(count, mark))),
      puzzles > 0 && element("a.button.primary", { href: practiseAddress(colour) }, `Practise (${puzzles})`),
    );
  };
  return element("section.card.sides", COLOURS.map(side));
}

export function detailsLine(game) {
  return element("p.faint.details", joined(resultText(game.result), game.event, game.site, occasion(game)));
}
