// The report's page. Its games follow it in the file, as JSON.
import { addressOf, go, route, within } from "../shared/address.js";
import { element, fill } from "../shared/dom.js";
import { PractiseView } from "../shared/practise.js";
import { ReviewView } from "../shared/review.js";
import { joined, occasion, pairing, resultText } from "../shared/words.js";
import { errorAddress, habitsView } from "./habits.js";

const stored = (kind) => [...document.querySelectorAll(`script.${kind}`)];
const games = stored("game").map((source) => JSON.parse(source.textContent));
const habits = JSON.parse(stored("habits").at(-1)?.textContent ?? "null");
const allPuzzles = games.flatMap(({ number, puzzles = [] }) => puzzles.map((puzzle) => ({ ...puzzle, game: number })));
const solved = new Set(), menu = document.getElementById("games");

function titleOf(game) {
  return game.fault ? "Not annotated" : joined(pairing(game), resultText(game.result), occasion(game));
}

function notice(heading, text) {
  return { root: element("div.sheet", element("section.card.stack", element("h2", heading), element("p", text))) };
}

function practiseView({ game, cause }, signal) {
  const isWanted = (puzzle) => (!game || puzzle.game === Number(game)) && (!cause || puzzle.causes.includes(cause));
  const puzzles = allPuzzles.filter(isWanted), base = { view: "practise", game, cause };
  if (!puzzles.length) return notice("Nothing to practise", "No errors were found.");
  return new PractiseView(puzzles, { base, signal, solved, answersTo: ({ answers }) => answers, gameAddress: errorAddress });
}

function gameView(place, signal) {
  const game = games[within(place.game, 1, games.length) - 1];
  if (!game) return notice("No games yet", "Reload this page when the first has been reviewed.");
  menu.value = game.number;
  document.title = `${titleOf(game)} · Kingsnake`;
  if (game.fault) return notice(`Game ${game.number} is not annotated`, game.fault);
  const base = { game: game.number };
  return new ReviewView(game, { base, signal, practiseAddress: () => addressOf({ view: "practise", ...base }) });
}

/** A report on a player opens on their habits. */
function viewName({ view, game }) {
  if (!habits) return "game";
  return view === "practise" ? view : game ? "game" : "habits";
}

function openView(place, signal) {
  const name = viewName(place);
  const link = (view, label) => element("a", { href: addressOf({ view }), "aria-current": view === name && "page" }, label);
  fill(document.getElementById("views"), habits && [link("habits", "Habits"), link("practise", "Practise")]);
  menu.value = "";
  if (name === "game") return gameView(place, signal);
  document.title = `${habits.name} · Kingsnake`;
  return name === "habits" ? habitsView(habits, allPuzzles) : practiseView(place, signal);
}

fill(menu, element("option", { value: "", hidden: true }, "Choose a game"));
for (const game of games) menu.add(new Option(`${game.number}. ${titleOf(game)}`, game.number));
menu.onchange = () => go({ game: menu.value });
route(document.querySelector("main"), (place) => [viewName(place), place.game, place.cause].join(), openView);
