// The engine's best lines and chances in an analysis, as they develop.
import { element, fill } from "../shared/dom.js";
import { lineButtons } from "../shared/moves.js";
import { percent, resultText } from "../shared/words.js";
import { endingText } from "./game.js";

const OUTCOMES = ["White", "Draw", "Black"], COUNTS = [0, 1, 2, 3, 4, 5];

export class EngineLines {
  #score = element("strong.score");
  #effort = element("small.faint.name");
  #menu = element("select", { "aria-label": "Lines" }, COUNTS.map((count) => new Option(["Engine off", "1 line"][count] ?? `${count} lines`, count)));
  #outcomes = element("div.outcomes");
  #rows = element("div.best-lines");
  root = element("section.card.engine", element("div.heading", this.#score, this.#effort, this.#menu), this.#outcomes, this.#rows);

  /** `onPick` gets the first moves of a line. */
  constructor(onChange, onPick) {
    this.onPick = onPick;
    this.#menu.value = sessionStorage.getItem("lines") ?? 3;
    this.#menu.onchange = () => {
      sessionStorage.setItem("lines", this.count);
      onChange();
    };
  }

  get count() {
    return Number(this.#menu.value);
  }

  /** The rows keep their height, so that nothing below them jumps. */
  clear() {
    this.#rows.style.setProperty("--count", this.count);
    this.#outcomes.hidden = !this.count;
    for (const part of [this.#score, this.#effort, this.#outcomes, this.#rows]) fill(part);
  }

  showEnding({ result, reason }) {
    fill(this.#score, resultText(result));
    fill(this.#rows, element("p", endingText(result, reason)));
  }

  show(position, { lines, outcomes, depth, nodes }, isDone) {
    const effort = new Intl.NumberFormat("en", { notation: "compact" }).format(nodes);
    fill(this.#score, lines[0].score);
    fill(this.#effort, `depth ${depth}${isDone ? ", done" : ""} · ${effort} nodes`);
    const share = (name, index) => {
      const part = element(`span.${name.toLowerCase()}`);
      part.style.flexGrow = outcomes[index];
      return part;
    };
    const figures = OUTCOMES.map((name, index) => element("span", `${name} ${percent(outcomes[index] / 1000)}`));
    fill(this.#outcomes, element("div.shares", OUTCOMES.map(share)), element("div.figures", figures));
    const row = ({ score, moves }) => element("div.line", element("b.score", score), lineButtons(position, moves, 0, (step) => this.onPick(moves.slice(0, step))));
    fill(this.#rows, lines.map(row));
  }
}
