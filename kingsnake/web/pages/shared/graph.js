// White's chances through a game. Each kind of error has a shape of its own.
import { element, fill, shape } from "./dom.js";

const MARGIN = 9; // pixels, so that a marker at an edge is whole
const MARKERS = {
  inaccuracy: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  mistake: "M0-6L6 5H-6z",
  blunder: "M0-7L7 0 0 7-7 0z",
};

export function markerIcon(mark) {
  const attributes = { class: "key", viewBox: "-8 -8 16 16", "aria-hidden": "true" };
  return shape("svg", attributes, shape("path", { class: `marker ${mark}`, d: MARKERS[mark] }));
}

export class Graph {
  #picture = shape("svg", { role: "img", "aria-label": "White's chances, move by move" });
  root = element("div.graph", this.#picture);
  #points;
  #ply = 0;

  /** A point is `{ chance, mark }`, and the first is the start's. */
  constructor(points, onPick) {
    this.#points = points;
    new ResizeObserver(() => this.select(this.#ply)).observe(this.root);
    this.root.onclick = ({ clientX, target }) => {
      const { left, width } = this.#picture.getBoundingClientRect();
      const share = (clientX - left - MARGIN) / (width - 2 * MARGIN);
      onPick(Number(target.dataset.ply ?? Math.round(share * (points.length - 1))));
    };
  }

  select(ply) {
    this.#ply = ply;
    const { clientWidth: width, clientHeight: height } = this.root, points = this.#points;
    const x = (at) => MARGIN + (at * (width - 2 * MARGIN)) / Math.max(points.length - 1, 1);
    const y = (chance) => MARGIN + (1 - chance) * (height - 2 * MARGIN);
    const curve = points.map(({ chance }, at) => `${x(at)},${y(chance)}`);
    const [first, last] = [points[0], points.at(-1)].map(({ chance }) => y(chance));
    const marker = ({ mark, chance }, at) =>
      mark && shape("path", { class: `marker ${mark}`, d: MARKERS[mark], transform: `translate(${x(at)} ${y(chance)})`, "data-ply": at });
    fill(
      this.#picture,
      shape("polygon", { class: "area", points: `0,${first} ${curve.join(" ")} ${width},${last} ${width},${height} 0,${height}` }),
      shape("line", { class: "level", x2: width, y1: y(0.5), y2: y(0.5) }),
      shape("line", { class: "cursor", x1: x(ply), x2: x(ply), y2: height }),
      points.map(marker),
    );
  }
}
