// The form for a new game. It remembers the last one's choices.
import { go } from "../shared/address.js";
import { Board } from "../shared/board.js";
import { element, fill } from "../shared/dom.js";
import { positionOf } from "../shared/position.js";
import { ask } from "./connection.js";
import { gameRow } from "./lists.js";

const LEVEL_STEP = 50, USUAL_LEVEL = 1200, UNFINISHED_SHOWN = 3;
const CLOCKS = { none: "None", "3+2": "3+2", "5+0": "5+0", "10+5": "10+5", "30+0": "30+0", other: "Other" };
const STARTS = { standard: "Standard", chess960: "Chess960", odds: "Odds", fen: "FEN" };

function choice(name, legend, labels) {
  const option = ([value, label], index) => element("label", element("input", { type: "radio", name, value, checked: index === 0 }), element("span", label));
  return element("fieldset", element("legend", legend), element("div.choice", Object.entries(labels).map(option)));
}

const field = (label, ...input) => element("label.field", element("span", label), input);
/** Shown only while that choice has that value. */
const only = (name, value, ...fields) => element("div.fields", { "data-name": name, "data-value": value }, fields);

function buildForm({ lowest, highest, odds }) {
  const oddsOptions = (kind, who) => odds.map((what) => element("option", { value: `${kind}:${what}` }, `${who} without ${what}`));
  const number = (name, value) => element("input", { name, value, type: "number", step: "any" });
  const steps = Math.ceil((highest - lowest) / LEVEL_STEP), usual = Math.round((USUAL_LEVEL - lowest) / LEVEL_STEP);
  return element(
    "form.card.stack",
    { novalidate: true },
    element("h2", "New game"),
    choice("side", "You play", { white: "White", random: "Either", black: "Black" }),
    field(["Level: ", element("output", { name: "rating" })], element("input", { type: "range", name: "level", max: steps + 1, value: usual, "aria-label": "Level" })),
    choice("clock", "Clock (minutes + seconds a move)", CLOCKS),
    only("clock", "other", field("Minutes", number("minutes", 15)), field("Seconds a move", number("increment", 10))),
    choice("start", "Start from", STARTS),
    only("start", "chess960", field("Position number", element("input", { name: "number", inputmode: "numeric", placeholder: "0 to 959, or empty for any" }))),
    only("start", "odds", field("Odds given", element("select", { name: "odds" }, oddsOptions("odds-taken", "Kingsnake plays"), oddsOptions("odds-given", "You play")))),
    only("start", "fen", field("Position as FEN", element("input", { name: "fen", spellcheck: "false", maxlength: 500 }))),
    field("Your name", element("input", { name: "player", placeholder: "You", maxlength: 60 })),
    element("p.fault", { role: "alert" }),
    element("button.primary.big", "Start the game"),
  );
}

/** The arguments of the request `begin`. The level after the highest is full strength. */
function settingsOf(form, { lowest, highest }) {
  const values = Object.fromEntries(new FormData(form)), isFull = values.level === form.elements.level.max;
  const clock = values.clock === "other" ? [values.minutes, values.increment] : values.clock.split("+");
  const [minutes, increment] = values.clock === "none" ? [null, 0] : clock.map(Number);
  const detailOfStart = { chess960: values.number, fen: values.fen }[values.start] ?? "";
  const [start, detail] = values.start === "odds" ? values.odds.split(":") : [values.start, detailOfStart];
  const elo = isFull ? null : Math.min(lowest + LEVEL_STEP * values.level, highest);
  return { side: values.side, elo, minutes, increment, start, detail, name: values.player };
}

export async function setupView(place, signal) {
  const [choices, { games }] = await Promise.all([ask("choices", {}, { signal }), ask("saved_games", {}, { signal })]);
  const form = buildForm(choices), fault = form.querySelector(".fault"), board = new Board();
  const given = place.fen && { start: "fen", fen: place.fen, side: positionOf(place.fen).turn };
  for (const [name, value] of Object.entries({ ...JSON.parse(localStorage.getItem("setup")), ...given })) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  form.oninput = async () => {
    const { side, elo, start, detail } = settingsOf(form, choices), rating = elo === null ? "full strength" : `about ${elo} Elo`;
    for (const part of form.querySelectorAll(".fields")) part.hidden = form.elements[part.dataset.name].value !== part.dataset.value;
    form.elements.rating.value = form.elements.level.ariaValueText = rating;
    fill(fault);
    board.turnTo(side === "black" ? side : "white");
    const fen = await ask("preview", { side, start, detail }, { signal }).catch(() => "8/8/8/8/8/8/8/8 w");
    board.show({ position: positionOf(fen) });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    localStorage.setItem("setup", JSON.stringify(Object.fromEntries(new FormData(form))));
    ask("begin", settingsOf(form, choices), { signal }).then((source) => go({ view: "game", source }), (error) => fill(fault, error.message));
  };
  form.oninput();
  const unfinished = games.filter((game) => game.canResume).slice(0, UNFINISHED_SHOWN);
  const waiting = unfinished.length > 0 && element("section.card", element("h2", "Unfinished"), unfinished.map(gameRow));
  return { root: element("div.setup", board.root, element("div.stack", form, waiting)) };
}
