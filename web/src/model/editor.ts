// The model's text, with numbered lines and the line of a mistake marked.

import { button, card, div, el, fill, hint, setText } from "../dom";
import { Refusal } from "../engine";
import { Messages } from "../messages";
import type { ModelState, State } from "./state";

/** The controls that stand in for something in the text, apart from the constants. */
const overriding = {
  rows: "Rows",
  cols: "Columns",
  edges: "Edges",
  start: "From",
  stop: "To",
  dt: "DT",
  method: "Method",
};

function mistakeLine({ refusal, charts }: Pick<State, "refusal" | "charts">): number | undefined {
  if (refusal === undefined) return charts?.failure?.line;
  return refusal instanceof Refusal ? refusal.line : undefined;
}

/** Says which of the text's values are not the ones that run. */
function overrides(state: ModelState): HTMLElement {
  const line = hint();
  const keys = Object.keys(overriding) as (keyof typeof overriding)[];
  const none = Object.fromEntries([...keys, "set"].map((key) => [key, undefined]));
  const reset = button("Use the text's values", () => state.change(none), "link");
  state.watch(["choices"], ({ choices }) => {
    const chosen = keys.filter((key) => choices[key] !== undefined).map((key) => overriding[key]);
    const names = new Intl.ListFormat("en").format([...Object.keys(choices.set ?? {}), ...chosen]);
    if (names) fill(line, `The controls override the text's ${names}, until you edit that value here. `, reset);
    else fill(line, "The model runs again as you type.");
  });
  return line;
}

export function editor(state: ModelState) {
  const title = el("h2");
  const text = el("textarea", { ariaLabel: "The model's text", spellcheck: false, wrap: "off", autocapitalize: "off" });
  const numbers = el("div", { className: "numbers", ariaHidden: "true" });
  const marks = div("bands");
  const messages = new Messages();
  const jump = button("", () => goToLine(mistakeLine(state.now)), "link");
  const toggle = button("Edit the text", () => show(!state.now.editing), "link");
  const close = button("Close", () => show(false), "link");
  const page = div("editor", marks, numbers, text);
  const element = card("Editor", div("name", title, close), page, messages.element, jump, overrides(state));
  const lineHeight = () => Number.parseFloat(getComputedStyle(text).lineHeight);

  function show(editing: boolean): void {
    state.set({ editing });
    (editing ? text : toggle).focus();
  }

  function place(): void {
    numbers.style.translate = marks.style.translate = `0 ${-text.scrollTop}px`;
  }

  function mark(line: number, isError: boolean): HTMLElement {
    const band = div(isError ? "mark" : "mark advice");
    band.style.translate = `0 ${100 * (line - 1)}%`;
    return band;
  }

  function goToLine(line = 1): void {
    state.set({ editing: true });
    const before = text.value.split("\n").slice(0, line - 1);
    const start = before.reduce((length, line) => length + line.length + 1, 0);
    text.focus();
    text.setSelectionRange(start, start);
    text.scrollTop = (before.length - 5) * lineHeight();
  }

  text.onscroll = place;
  text.oninput = () => state.edit(title.textContent, text.value);
  state.watch(["editing", "choices", "model", "loaded", "refusal"], ({ editing, choices, model, loaded, refusal }) => {
    element.hidden = !editing;
    toggle.ariaExpanded = `${editing}`;
    if (!editing) return;
    // Until a newly chosen model has come, the text is still the last one's.
    text.readOnly = choices.text === undefined && !loaded && !refusal;
    setText(title, (choices.text === undefined ? model?.sourceName : choices.model) ?? "model.toml");
    const source = choices.text ?? model?.source ?? "";
    if (text.value !== source) {
      text.value = source;
      text.setSelectionRange(0, 0);
    }
    setText(numbers, Array.from(source.split("\n"), (_, i) => i + 1).join("\n"));
  });
  state.watch(["editing", "refusal", "charts", "checks"], (now) => {
    const line = mistakeLine(now);
    const found = now.refusal || !state.now.model?.plain ? [] : (now.checks?.findings ?? []);
    // An error's band lies over that of any advice on its line.
    const bands = found.filter((finding) => finding.line > 0).reverse();
    fill(marks, ...bands.map(({ line, isError }) => mark(line, isError)), line !== undefined && mark(line, true));
    jump.hidden = line === undefined;
    setText(jump, `Go to line ${line}`);
    text.ariaInvalid = `${line !== undefined}`;
    if (now.editing) place();
  });
  // A file that opens with a mistake in it opens in the editor.
  state.watch(["refusal"], ({ refusal }) => {
    if (!(refusal instanceof Refusal && refusal.line) || state.now.loaded || state.now.editing) return;
    goToLine(refusal.line);
  });
  return { element, toggle, messages, goToLine };
}
