// Lists of games: the saved ones, and those of a file.
import { addressOf } from "../shared/address.js";
import { element } from "../shared/dom.js";
import { counted, joined, occasion, pairing, resultText } from "../shared/words.js";
import { ask } from "./connection.js";
import { importCard } from "./importing.js";

export function gameRow(game) {
  const { source, number, fault, canResume } = game;
  if (fault) return element("div.listed", element("p.fault", `${number ? `Game ${number}` : source} cannot be read: ${fault}`));
  const link = (view, label, isMain) => element(`a.button.${isMain ? "primary" : ""}`, { href: addressOf({ view, source, game: number }) }, label);
  const title = element("strong", joined(`${number ? `${number}. ` : ""}${pairing(game)}`, resultText(game.result)));
  const links = [canResume && link("game", "Continue", true), link("review", "Review", !canResume), number && link("analyse", "Analyse")];
  return element("div.listed", element("div", title, element("p.faint", joined(number && game.event, occasion(game), game.time))), element("div.tools", links));
}

export async function savedGamesView(place, signal) {
  const { games, folder } = await ask("saved_games", {}, { signal });
  const none = element("p", "You have not played yet. ", element("a", { href: addressOf({ view: "new" }) }, "Start a game."));
  const list = element("section.card", element("h2", "Your games"), games.length ? games.map(gameRow) : none, element("small.faint", `They are saved in ${folder}`));
  return { root: element("div.sheet", importCard("review"), list) };
}

export async function fileView({ source }, signal) {
  const games = await ask("games_in", { source }, { signal });
  return { root: element("div.sheet", element("section.card", element("h2", counted(games.length, "game")), games.map(gameRow))) };
}
