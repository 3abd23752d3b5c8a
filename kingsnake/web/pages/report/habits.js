// One player over all the games: accuracy by phase and colour, and the commonest errors.
import { addressOf } from "../shared/address.js";
import { element } from "../shared/dom.js";
import { exportButton } from "../shared/practise.js";
import { counted } from "../shared/words.js";

export const errorAddress = ({ game, ply }) => addressOf({ game, ply, line: "better", step: 0 });

function accuracyTable({ columns, accuracy }) {
  const cell = (figures) =>
    element("td", figures ? [element("strong", `${figures.percent}%`), element("small.faint", counted(figures.moves, "move"))] : "–");
  return element(
    "table",
    element("tr", element("td"), columns.map((column) => element("th", { scope: "col" }, column))),
    Object.entries(accuracy).map(([row, cells]) => element("tr", element("th", { scope: "row" }, row), cells.map(cell))),
  );
}

function causeRow({ name, count, examples }, index, [commonest]) {
  const share = element("div.share");
  share.style.width = `${(100 * count) / commonest.count}%`;
  const example = (error) => element("a", { href: errorAddress(error) }, `${error.label} against ${error.opponent} (game ${error.game})`);
  const practise = element("a.button.small", { href: addressOf({ view: "practise", cause: name }) }, "Practise these");
  return element("div.cause", element("div.row", element("strong", `${name}: ${count}`), practise), share, element("div.examples", examples.map(example)));
}

export function habitsView(habits, puzzles) {
  const practise = element("a.button.primary", { href: addressOf({ view: "practise" }) }, `Practise ${counted(puzzles.length, "error")}`);
  const causes = habits.causes.length ? habits.causes.map(causeRow) : element("p", "No errors were found.");
  const root = element(
    "div.sheet",
    element("section.card.stack", element("h2", habits.name), element("p", habits.record), puzzles.length > 0 && element("div.tools", practise, exportButton(puzzles))),
    element("section.card", element("h2", "Accuracy"), accuracyTable(habits)),
    element("section.card.stack.causes", element("h2", "Kinds of error, with the worst of each"), causes),
  );
  return { root };
}
