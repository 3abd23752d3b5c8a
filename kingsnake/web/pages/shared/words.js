// Phrases that several views use.

export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const resultText = (result) => ({ "1/2-1/2": "½–½", "*": "" })[result] ?? result.replace("-", "–");
export const pairing = ({ names }) => names.join(" – ");
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

export function counted(count, noun) {
  return `${count} ${count === 1 ? noun : `${noun.replace(/y$/, "ie")}s`}`;
}

export function occasion({ round, date }) {
  return joined(round && `Round ${round}`, date);
}
