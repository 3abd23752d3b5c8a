// Gets reviews and puzzles from the server, for the views that the report has too.
import { addressOf, go } from "../shared/address.js";
import { button, downloadButton, element } from "../shared/dom.js";
import { PractiseView } from "../shared/practise.js";
import { positionOf } from "../shared/position.js";
import { ReviewView } from "../shared/review.js";
import { counted } from "../shared/words.js";
import { ask } from "./connection.js";
import { noticeSheet } from "./loading.js";
import { complain } from "./messages.js";

const solved = {
  has: (key) => localStorage.getItem(`solved ${key}`) !== null,
  add: (key) => localStorage.setItem(`solved ${key}`, ""),
};

function reviewOf({ source, game }, signal, onNews) {
  return ask("review", { source, number: Number(game ?? 1) }, { signal, onNews });
}

export async function reviewView({ source, game }, signal, showProgress) {
  const review = await reviewOf({ source, game }, signal, (news) => showProgress("Reviewing the game…", news));
  const analyse = () => go({ view: "analyse", source, game, plies: review.moves.length, side: review.own[0], ply: view.ply });
  const view = new ReviewView(review, {
    base: { view: "review", source, game },
    signal,
    practiseAddress: (side) => addressOf({ view: "practise", source, game, side }),
    tools: element("div.tools", button("Analyse from here", analyse), downloadButton("Save as PGN", "review.pgn", () => review.pgn)),
  });
  return view;
}

/** With `catchUp`, the games that await it are reviewed first. */
async function ownPuzzles(catchUp, signal, showProgress) {
  const found = await ask("own_puzzles", {}, { signal }), { unreviewed } = found;
  if (!catchUp) return found;
  for (const [index, source] of unreviewed.entries()) {
    await reviewOf({ source }, signal, (news) => showProgress(`Reviewing game ${index + 1} of ${unreviewed.length}…`, news));
  }
  return ask("own_puzzles", {}, { signal });
}

/** Only the puzzle on the board is being searched. */
function answerer(signal) {
  let asking;
  signal.addEventListener("abort", () => asking?.abort());
  return ({ source, game, ply }) => {
    asking?.abort();
    asking = new AbortController();
    return ask("answers", { source, number: game, ply }, { signal: asking.signal }).catch(complain);
  };
}

/** The errors of one side in one game; or, without a `source`, the person's own in all games. */
export async function practiseView({ source, game, side, all }, signal, showProgress) {
  const onNews = (news) => showProgress("Reviewing the game…", news);
  const found = await (source ? reviewOf({ source, game }, signal, onNews) : ownPuzzles(all, signal, showProgress));
  const puzzles = found.puzzles.filter(({ fen }) => !side || positionOf(fen).turn === side), waiting = found.unreviewed?.length;
  const href = addressOf({ view: "practise", all: "yes" });
  const tools = waiting > 0 && element(`a.button.${puzzles.length ? "" : "primary"}`, { href }, `Review ${counted(waiting, "game")} for puzzles`);
  if (!puzzles.length) {
    const next = element("div.tools", tools || element("a.button.primary", { href: addressOf({ view: "new" }) }, "Play a game"));
    return { root: noticeSheet("No puzzles yet", element("p", "Each error in your reviewed games comes back here as a puzzle."), next) };
  }
  const gameAddress = ({ source, game, ply }) => addressOf({ view: "review", source, game, ply, line: "better", step: 0 });
  return new PractiseView(puzzles, { base: { view: "practise", source, game, side, all }, signal, solved, tools, gameAddress, answersTo: answerer(signal) });
}
