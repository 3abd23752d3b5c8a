// A field in which a move can be typed, as Nf3, nf3, g1f3 or 0-0.
import { element } from "./dom.js";
import { moveOf } from "./position.js";

const bare = (text) => text.replace(/[-x:+#=!?\s]/g, "").replace(/0/g, "O");

/** Letter case counts only where it must, as between bxc3 and Bxc3. Several are promotions. */
function movesMeant(typed, legal) {
  const wanted = bare(typed), moves = legal.map(moveOf);
  const spellings = ({ san, uci, from, to, promotion }) => {
    const long = `${san.match(/^[NBRQK]/) ?? ""}${from}${to}`;
    return [bare(san), uci, from + to, long, promotion ? bare(san).slice(0, -1) : uci];
  };
  const exact = moves.filter((move) => spellings(move).includes(wanted));
  const loose = moves.filter((move) => spellings(move).some((text) => text.toLowerCase() === wanted.toLowerCase()));
  const found = exact.length ? exact : loose, plain = found.filter((move) => !move.rook);
  const meant = plain.length ? plain : found;
  return meant.every(({ from, to }) => from === meant[0].from && to === meant[0].to) ? meant : [];
}

export class MoveField {
  legal = [];
  input = element("input", { "aria-label": "Type a move", placeholder: "Type a move, such as Nf3", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 12 });
  #fault = element("p.fault", { role: "alert" });
  root = element("form.typing", this.input, this.#fault);

  constructor(make) {
    this.input.oninput = () => (this.#fault.textContent = "");
    this.root.onsubmit = (event) => {
      event.preventDefault();
      const typed = this.input.value.trim(), moves = movesMeant(typed, this.legal);
      this.input.value = "";
      if (moves.length) make(moves);
      else if (typed) this.#fault.textContent = this.legal.length ? `${typed} is not one of the legal moves.` : "No move can be made now.";
    };
  }

  allow(legal) {
    if (legal.join() !== this.legal.join()) this.#fault.textContent = "";
    this.legal = legal;
  }
}
