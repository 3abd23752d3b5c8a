// Takes a pasted FEN or PGN, or a file, and opens it in a view.
import { go } from "../shared/address.js";
import { element, fill } from "../shared/dom.js";
import { ask, upload } from "./connection.js";

const LIKE_A_FEN = /^\s*(\w+\/){2,}[^\n]*\s*$/;

/** A position can only be analysed. A file of several games is listed. */
async function placeOf(content, view) {
  if (typeof content === "string" && LIKE_A_FEN.test(content)) {
    const { fen } = await ask("tree_of_fen", { fen: content.slice(0, 1000) });
    return { view: "analyse", fen };
  }
  const { source, games } = await upload(content);
  return games === 1 ? { view, source } : { view: "file", source };
}

export function importCard(view) {
  const what = view === "analyse" ? "a FEN or a PGN" : "a PGN", fault = element("p.fault", { role: "alert" });
  const text = element("textarea", { rows: 3, spellcheck: "false", "aria-label": `Paste ${what}`, placeholder: `Paste ${what}` });
  const open = (content) => {
    fill(fault);
    placeOf(content, view).then(go, (error) => fill(fault, error.message));
  };
  const file = element("input", { type: "file" });
  file.onchange = () => {
    if (file.files[0]) open(file.files[0]);
    file.value = "";
  };
  const onsubmit = (event) => {
    event.preventDefault();
    open(text.value);
  };
  const tools = element("div.tools", element("button.primary", "Open"), element("label.button.chooser", "Choose a file", file));
  return element("form.card.stack", { onsubmit }, element("h2", `Open ${what}`), text, tools, fault, element("small.faint", "Up to 4 MB and 1,000 games."));
}
