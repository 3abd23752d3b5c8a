// The address after its # is the place: which view, which game, which move.

let showPlace, wasStep = false;

export const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function addressOf(place) {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value != null))}`;
}

/** A run of steps makes one entry in the history, so that Back undoes all of it. */
export function go(place, { isStep = false, replaces = false } = {}) {
  const address = addressOf(place), isNew = address !== location.hash && !replaces && !(isStep && wasStep);
  wasStep = isStep;
  history[isNew ? "pushState" : "replaceState"](null, "", address);
  showPlace(currentPlace());
}

/** A number from the address, which anyone may have edited. */
export function within(text, low, high) {
  return Math.max(low, Math.min(Math.trunc(Number(text)) || 0, high));
}

/**
 * Shows each place in `holder`. Places with the same key share a view, which `open(place, signal)`
 * gives as `{ root, show, onKey }`. The signal tells it when it is left.
 */
export function route(holder, keyOf, open) {
  let key, view, leaving;
  showPlace = (place) => {
    if (keyOf(place) !== key) {
      leaving?.abort();
      [key, leaving] = [keyOf(place), new AbortController()];
      view = open(place, leaving.signal);
      holder.replaceChildren(view.root);
    }
    view.show?.(place);
  };
  addEventListener("popstate", () => {
    wasStep = false;
    showPlace(currentPlace());
  });
  addEventListener("keydown", (event) => {
    if (!(event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey)) view.onKey?.(event);
  });
  showPlace(currentPlace());
}
