// Builds elements. Strings among the children become text, so nothing is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  return fill(made, children);
}

/** Replaces the children. Lists are flattened, and absent children are left out. */
export function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
  return parent;
}

/** Such as `element("p.faint", { title }, "text")`. The attributes may be left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  return build(made, attributes, children);
}

export function shape(tag, attributes, ...children) {
  return build(document.createElementNS(SVG, tag), attributes, children);
}

export function button(label, onclick, classes = "") {
  return element(`button.${classes}`, { type: "button", onclick }, label);
}

/** Scrolls only that list, so that its item is in the middle. */
export function reveal(list, item) {
  list.scrollTop = item ? item.offsetTop - (list.clientHeight - item.offsetHeight) / 2 : 0;
  list.scrollLeft = item ? item.offsetLeft - (list.clientWidth - item.offsetWidth) / 2 : 0;
}

export function downloadButton(label, filename, textOf) {
  return button(label, () => {
    const href = URL.createObjectURL(new Blob([textOf()], { type: "application/x-chess-pgn" }));
    element("a", { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
