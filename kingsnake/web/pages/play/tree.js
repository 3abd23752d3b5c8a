// The moves of an analysis, with their variations. A node is known by its place in a list.
import { button, element } from "../shared/dom.js";
import { after, labelOf, positionOf } from "../shared/position.js";

export class Tree {
  #positions;

  /** `data` is the server's, or what was stored of this tree. Each node follows its parent. */
  constructor(data) {
    this.data = data;
    this.nodes = data.nodes;
    this.#positions = [positionOf(data.fen)];
    const isNew = !this.nodes[0].children;
    this.nodes.forEach((node, id) => {
      node.children ??= [];
      if (id) this.#positions.push(after(this.#positions[node.parent], node.text));
      if (id && isNew) this.nodes[node.parent].children.push(id);
    });
  }

  positionAt(id) {
    return this.#positions[id];
  }

  /** Without the root. */
  pathTo(id) {
    const path = [];
    for (let at = id; at; at = this.nodes[at].parent) path.unshift(at);
    return path;
  }

  holds(id) {
    return id in this.nodes && this.pathTo(id).every((at) => this.#siblings(at).includes(at));
  }

  /** Back, or on along the first moves, as far as there are any. */
  stepFrom(id, count) {
    const next = (at) => (count < 0 ? this.nodes[at].parent : this.nodes[at].children[0]);
    for (let left = Math.abs(count); left > 0 && next(id) !== undefined; left--) id = next(id);
    return id;
  }

  add(parent, text) {
    const { children } = this.nodes[parent], known = children.find((id) => this.nodes[id].text === text);
    if (known) return known;
    children.push(this.nodes.length);
    this.#positions.push(after(this.#positions[parent], text));
    return this.nodes.push({ parent, text, children: [] }) - 1;
  }

  remove(id) {
    this.#siblings(id).splice(this.#siblings(id).indexOf(id), 1);
  }

  isMain(id) {
    return this.pathTo(id).every((at) => this.#siblings(at)[0] === at);
  }

  makeMain(id) {
    for (const at of this.pathTo(id)) {
      this.remove(at);
      this.#siblings(at).unshift(at);
    }
  }

  /** All moves in PGN's order. `move(id, label)` and `variation(parts)` say how each is written. */
  write(move, variation, first = this.nodes[0].children[0]) {
    const parts = [];
    for (let id = first, needsNumber = true; id; id = this.nodes[id].children[0]) {
      const { parent, text, remarks } = this.nodes[id], [main, ...others] = this.#siblings(id);
      const branches = id === main ? others : [];
      parts.push(move(id, labelOf(this.#positions[parent], text, needsNumber)));
      parts.push(...branches.map((other) => variation(this.write(move, variation, other))));
      needsNumber = branches.length > 0 || Boolean(remarks);
    }
    return parts;
  }

  #siblings(id) {
    return this.nodes[this.nodes[id].parent].children;
  }
}

export function treeElements(tree, onPick) {
  const remark = (text) => text && element("span.remarks", ` ${text} `);
  const move = (id, label) => {
    const made = button(label + (tree.nodes[id].glyphs ?? ""), () => onPick(id), "move");
    made.dataset.node = id;
    return [remark(tree.nodes[id].preface), made, remark(tree.nodes[id].remarks)];
  };
  return [remark(tree.nodes[0].remarks), tree.write(move, (parts) => element("div.variation", parts))];
}

export function treePgn(tree) {
  const { tags } = tree.data, escaped = (value) => value.replace(/["\\]/g, "\\$&");
  const braced = (text) => text && `{ ${text.replaceAll("}", ")")} }`;
  const notes = ({ nags = [], comment }) => [...nags.map((nag) => `$${nag}`), braced(comment)];
  const words = (parts) => parts.flat().filter(Boolean).join(" ");
  const moves = tree.write((id, label) => [braced(tree.nodes[id].preface), label, ...notes(tree.nodes[id])], (parts) => `(${words(parts)})`);
  const heading = Object.entries(tags).map(([name, value]) => `[${name} "${escaped(value)}"]\n`);
  return `${heading.join("")}\n${words([notes(tree.nodes[0]), ...moves, tags.Result])}\n`;
}
