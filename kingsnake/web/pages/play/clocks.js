// Shows both clocks. The server keeps the time; this only counts down between its messages.
import { element } from "../shared/dom.js";
import { COLOURS } from "../shared/position.js";

const TICK_MILLISECONDS = 100, LOW_SECONDS = 10;

function clockText(seconds) {
  if (seconds < LOW_SECONDS) return `0:0${(Math.floor(10 * seconds) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export class Clocks {
  faces = COLOURS.map((colour) => element("span.clock", { role: "timer", "aria-label": `${colour}'s clock` }));
  #reading = {};

  constructor(signal) {
    const timer = setInterval(() => this.#draw(), TICK_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** `seconds` is null in a game without clocks, and `running` in one that is over. */
  set(seconds, running) {
    this.#reading = { seconds, running, since: performance.now() };
    this.#draw();
  }

  #draw() {
    const { seconds, running, since } = this.#reading;
    this.faces.forEach((face, index) => {
      face.hidden = !seconds;
      if (!seconds) return;
      const isRunning = running === COLOURS[index];
      const left = Math.max(seconds[index] - (isRunning ? (performance.now() - since) / 1000 : 0), 0);
      face.textContent = clockText(left);
      face.classList.toggle("running", isRunning);
      face.classList.toggle("low", left < LOW_SECONDS);
    });
  }
}
