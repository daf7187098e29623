// The stock-and-flow diagram. A click on it picks a variable or a neighbor.

import { button, div, el, fill, hint, option, setText } from "../dom";
import type { ModelState } from "./state";

export function diagram(state: ModelState): HTMLElement {
  const place = el("div", { className: "diagram", role: "img", ariaLabel: "Stock-and-flow diagram", tabIndex: 0 });
  const legend = hint();
  const zoom = button("Enlarge the diagram", () => {
    zoom.ariaPressed = `${place.classList.toggle("enlarged")}`;
  });
  zoom.ariaPressed = "false";
  let measured = 0;
  const key = () => (state.now.model?.plain ? "data-variable" : "data-cell");
  place.onclick = ({ target }) => {
    const name = target instanceof Element && target.closest(`[${key()}]`)?.getAttribute(key());
    if (name) state.pick(name);
  };
  const views = el("select", { ariaLabel: "View of the diagram", onchange: draw });
  const figure = div("figure", div("variables", views), place, legend, zoom);
  function draw() {
    const { frame } = state.now;
    const text = frame?.diagram ?? "";
    figure.hidden = text === "";
    if (figure.hidden) return;
    // The program escapes the names in its SVG, and the page's policy runs no script from it.
    const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    for (const part of picture.querySelectorAll(`[${key()}]`)) {
      part.classList.add("pickable");
      part.classList.toggle("picked", key() === "data-variable" && part.getAttribute(key()) === frame?.pick);
    }
    showView(picture, views);
    // It is drawn at the size of the page's text, or smaller if it must be to fit.
    const width = Number(picture.getAttribute("width"));
    picture.style.width = `${width / 14}rem`;
    fill(place, picture);
    if (width !== measured) zoom.hidden = width * 0.6 < place.clientWidth;
    measured = width;
    place.classList.toggle("enlarged", !zoom.hidden && zoom.ariaPressed === "true");
    setText(legend, frame?.key ?? "");
  }
  state.watch(["frame"], draw);
  return figure;
}

/** Lists the picture's views, if it has several, and crops it to the chosen one. */
function showView(picture: Element, list: HTMLSelectElement): void {
  const headings = [...picture.querySelectorAll("[data-view]")];
  const options = headings.map((g) => option(g.getAttribute("data-view") ?? "", g.textContent.trim()));
  const isListed = options.length === list.length && options.every((o, i) => o.isEqualNode(list.item(i)));
  if (!isListed) fill(list, ...options);
  list.hidden = options.length === 0;
  if (list.hidden) return;
  for (const heading of headings) heading.remove();
  const [, , width = "", height = ""] = list.value.split(" ");
  picture.setAttribute("viewBox", list.value);
  picture.setAttribute("width", width);
  picture.setAttribute("height", height);
}

/** Picks a plain model's variable without a pointer. */
export function variableList(state: ModelState): HTMLElement {
  const list = el("select", { ariaLabel: "Variable", onchange: () => state.pick(list.value) });
  let listed: string | undefined;
  state.watch(["model", "frame"], ({ model, frame }) => {
    const { plain, source } = model ?? {};
    if (listed !== source) fill(list, ...(plain?.variables ?? []).map((name) => option(name)));
    listed = source;
    list.value = frame?.pick ?? "";
  });
  return div("variables", list);
}
