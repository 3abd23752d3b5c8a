// A view that has to wait for the server, and shows its progress meanwhile.
import { addressOf, currentPlace } from "../shared/address.js";
import { element, fill } from "../shared/dom.js";

export function noticeSheet(heading, ...content) {
  return element("div.sheet", element("section.card.stack", element("h2", heading), content));
}

/** `load(showProgress)` gives the real view. */
export function loading(signal, load) {
  const root = element("div"), bar = element("progress", { "aria-label": "Progress" }), count = element("p.faint");
  let view, shown;
  const showProgress = (heading, { done, total }) => {
    if (heading !== shown) fill(root, noticeSheet((shown = heading), bar, count));
    Object.assign(bar, { max: total, value: done });
    count.textContent = `${done} of ${total} positions`;
  };
  load(showProgress).then(
    (loaded) => {
      if (signal.aborted) return;
      fill(root, (view = loaded).root);
      view.show?.(currentPlace());
    },
    (error) => {
      const way = element("p", element("a", { href: addressOf({ view: "games" }) }, "Go to your games"));
      fill(root, noticeSheet("That cannot be shown", element("p.fault", { role: "alert" }, error.message), way));
    },
  );
  return { root, show: (place) => view?.show?.(place), onKey: (event) => view?.onKey?.(event) };
}
