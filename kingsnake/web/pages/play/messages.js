// What has gone wrong, shown above everything else.
import { button, element } from "../shared/dom.js";

const SHOWN_MILLISECONDS = 8000;
const holder = document.getElementById("messages");

/** It stays until the element that is returned is removed. */
export function announce(text) {
  const message = element("p.message", element("span", text), button("Close", () => message.remove(), "small"));
  holder.replaceChildren(message);
  return message;
}

/** A request that was cancelled is no fault. */
export function complain(error) {
  if (error.name === "AbortError") return;
  const message = announce(error.message);
  setTimeout(() => message.remove(), SHOWN_MILLISECONDS);
}
