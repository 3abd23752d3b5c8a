// Free analysis. Its place names a game or a FEN, and a `node`. Each tab stores its own trees.
import { addressOf, go, within } from "../shared/address.js";
import { button, downloadButton, element, fill, reveal } from "../shared/dom.js";
import { moveOf } from "../shared/position.js";
import { Stage } from "../shared/stage.js";
import { ask } from "./connection.js";
import { importCard } from "./importing.js";
import { EngineLines } from "./lines.js";
import { complain } from "./messages.js";
import { Tree, treeElements, treePgn } from "./tree.js";

const FIRST_POSITION = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

class AnalysisView {
  #moves = element("div.card.tree", { role: "group", "aria-label": "Moves" });
  #fen = element("input", { readonly: true, "aria-label": "This position as FEN", onfocus: ({ target }) => target.select() });
  #play = element("a.button", "Play from here");
  #promote = button("Make main line", () => this.#edit(() => this.#tree.makeMain(this.#id), this.#id), "small");
  #delete = button("Delete from here", () => this.#edit(() => this.#tree.remove(this.#id), this.#tree.stepFrom(this.#id, -1)), "small");
  #lines = new EngineLines(() => this.#search(), (moves) => this.#extend(moves));
  #stage;
  #tree;
  #base;
  #id;
  #searching;

  constructor(tree, base, signal) {
    [this.#tree, this.#base] = [tree, base];
    const onStep = (count) => go({ ...base, node: tree.stepFrom(this.#id, count) }, { isStep: true });
    const stage = (this.#stage = new Stage({ bottom: base.side === "black" ? "black" : "white", onStep, onMove: (text) => this.#extend([text]) }));
    stage.setPlayers(tree.data.names);
    fill(stage.side, this.#lines.root, this.#moves, element("div.tools", this.#promote, this.#delete), stage.field.root);
    const restart = (base.source || base.fen) && element("a.button", { href: addressOf({ view: "analyse" }) }, "Initial position");
    const tools = element("div.tools", this.#play, downloadButton("Save as PGN", "analysis.pgn", () => treePgn(tree)), restart);
    fill(stage.aside, importCard("analyse"), element("section.card.stack", element("h2", "This position"), this.#fen, tools));
    this.root = stage.root;
    this.#writeMoves();
    signal.addEventListener("abort", () => this.#searching?.abort());
  }

  /** Without a `node`, a `ply` counts along the main line. */
  show({ node, ply }) {
    const tree = this.#tree;
    this.#id = tree.holds(Number(node)) ? Number(node) : tree.stepFrom(0, within(ply, 0, Infinity));
    this.#moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#moves.querySelector(`[data-node="${this.#id}"]`);
    current?.setAttribute("aria-current", "true");
    reveal(this.#moves, current);
    this.#promote.disabled = tree.isMain(this.#id);
    this.#delete.disabled = this.#id === 0;
    this.#search();
  }

  onKey(event) {
    this.#stage.onKey(event);
  }

  #writeMoves() {
    const hasMoves = this.#tree.nodes[0].children.length > 0;
    const moves = treeElements(this.#tree, (node) => go({ ...this.#base, node }));
    fill(this.#moves, moves, !hasMoves && element("p.faint", "Move either side's pieces. Another move from an earlier position starts a variation."));
  }

  #edit(change, node) {
    const reached = change() ?? node;
    this.#writeMoves();
    go({ ...this.#base, node: reached }, { isStep: true });
    sessionStorage.setItem(addressOf(this.#base), JSON.stringify(this.#tree.data));
  }

  #extend(moves) {
    this.#edit(() => moves.reduce((id, text) => this.#tree.add(id, text), this.#id));
  }

  #search() {
    this.#searching?.abort();
    this.#searching = new AbortController();
    const tree = this.#tree, { fen, chess960 } = tree.data, scene = { position: tree.positionAt(this.#id) };
    const moves = tree.pathTo(this.#id).map((id) => moveOf(tree.nodes[id].text).uci);
    const showLines = (found, isDone) => {
      this.#lines.show(scene.position, found, isDone);
      this.#stage.setGauge(found.lines[0].chance);
      this.#stage.show(Object.assign(scene, { arrows: [{ move: moveOf(found.lines[0].moves[0]), kind: "best" }] }));
    };
    const showRules = ({ legal, fen, ending }) => {
      this.#stage.show(Object.assign(scene, { legal }));
      this.#fen.value = fen;
      this.#play.href = addressOf({ view: "new", fen });
      if (ending) this.#lines.showEnding(ending);
      if (ending || !this.#lines.count) this.#stage.setGauge({ "1-0": 1, "0-1": 0, "1/2-1/2": 0.5 }[ending?.result]);
    };
    this.#lines.clear();
    this.#stage.show(scene);
    const onNews = (news) => (news.legal ? showRules(news) : showLines(news, false));
    ask("analyse", { fen, chess960, moves, lines: this.#lines.count }, { signal: this.#searching.signal, onNews })
      .then((found) => found && showLines(found, true), complain);
  }
}

/** `plies` only tells a game from what it was when it was last analysed. */
export async function analysisView({ source, game, fen, plies, side }, signal) {
  const base = { view: "analyse", source, game, fen, plies, side };
  const request = source ? ["tree_of_game", { source, number: Number(game ?? 1) }] : ["tree_of_fen", { fen: fen ?? FIRST_POSITION }];
  const data = JSON.parse(sessionStorage.getItem(addressOf(base))) ?? (await ask(...request, { signal }));
  sessionStorage.setItem(addressOf(base), JSON.stringify(data));
  return new AnalysisView(new Tree(data), base, signal);
}
