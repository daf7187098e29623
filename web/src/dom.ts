// The page is made only of elements and text nodes, never from HTML in a string,
// so whatever comes from a user's file stays text.

export type Child = Node | string | false | undefined;

type Tags = HTMLElementTagNameMap;
type Properties<T> = Partial<Omit<T, "style" | "innerHTML" | "outerHTML">>;

export function el<K extends keyof Tags>(tag: K, properties: Properties<Tags[K]> = {}, ...children: Child[]): Tags[K] {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  fill(element, ...children);
  return element;
}

export function svg(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/** Replaces an element's children. */
export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** Leaves equal text alone, so that a screen reader does not say it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export const div = (className: string, ...children: Child[]) => el("div", { className }, ...children);

export const hint = (...children: Child[]) => el("p", { className: "hint" }, ...children);

export const button = (label: string, onclick: () => void, className = "") =>
  el("button", { type: "button", className, onclick }, label);

export const card = (label: string, ...children: Child[]) =>
  el("section", { className: "card", ariaLabel: label }, ...children);

/** A control under its label. */
export const field = (label: string, control: HTMLElement) =>
  el("label", { className: "field" }, el("span", {}, label), control);

export const checkbox = (label: string, input: HTMLInputElement) =>
  el("label", { className: "check" }, Object.assign(input, { type: "checkbox" }), label);

export const option = (value: string, label = value) => el("option", { value }, label);

/** Text of fixed width. It may scroll, so the keyboard can reach it. */
export const code = (text: string, className = "") => el("pre", { className, tabIndex: 0 }, text);

/** Calls back when an element gets another width. */
export function onResize(element: Element, resized: () => void): void {
  let width = 0;
  new ResizeObserver(() => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    requestAnimationFrame(resized);
  }).observe(element);
}

export function table(label: string, header: string[], rows: Child[][]): HTMLElement {
  const head = el("tr", {}, ...header.map((name) => el("th", { scope: "col" }, name)));
  const cell = (content: Child, column: number) => {
    const td = el("td", {}, content);
    td.dataset.label = header[column]; // for a narrow screen, which stacks the cells
    return td;
  };
  const body = rows.map((row) => el("tr", {}, ...row.map(cell)));
  const whole = el("table", {}, el("thead", {}, head), el("tbody", {}, ...body));
  return el("div", { className: "table", role: "group", ariaLabel: label, tabIndex: 0 }, whole);
}

/** One of the style sheet's colors, as # and six hex digits. */
export function color(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
