// The page of `kingsnake play`: which view each address opens, and under which heading.
import { route } from "../shared/address.js";
import { capital } from "../shared/words.js";
import { analysisView } from "./analysis.js";
import { gameView } from "./game.js";
import { fileView, savedGamesView } from "./lists.js";
import { loading } from "./loading.js";
import { setupView } from "./setup.js";
import { practiseView, reviewView } from "./studying.js";

const VIEWS = new Map([
  ["new", ["play", setupView]],
  ["game", ["play", gameView]],
  ["analyse", ["analyse", analysisView]],
  ["games", ["review", savedGamesView]],
  ["file", ["review", fileView]],
  ["review", ["review", reviewView]],
  ["practise", ["practise", practiseView]],
]);
const RETURNED_TO = ["new", "game", "analyse"]; // their headings lead back to where they were left

function openView(place, signal) {
  const [heading, open] = VIEWS.get(place.view) ?? VIEWS.get("new"), link = document.getElementById(heading);
  document.querySelector("header [aria-current]")?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "page");
  document.title = `${capital(heading)} · Kingsnake`;
  const view = loading(signal, (showProgress) => open(place, signal, showProgress));
  const show = (shown) => {
    if (RETURNED_TO.includes(shown.view)) link.href = location.hash;
    view.show(shown);
  };
  return { ...view, show };
}

const keyOf = ({ view, source, game, fen, plies, side, all }) => JSON.stringify([view, source, game, fen, plies, side, all]);
route(document.querySelector("main"), keyOf, openView);
