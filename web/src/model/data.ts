// The files that a plain model reads or is held against, and the fit of its constants to them.

import { button, checkbox, div, el, fill, hint, table } from "../dom";
import type { Engine } from "../engine";
import { chooseButton } from "../files";
import type { Choices, FitAccount } from "../jobs";
import { Messages } from "../messages";
import type { Brought } from "../protocol";
import { resultOf } from "../store";
import type { ModelState } from "./state";

export function dataPanel(state: ModelState, open: (files: Brought[]) => void): HTMLElement {
  const list = div("stack");
  const advice = hint("A CSV or Excel table of times and what was observed, headed with the variables' names.");
  const panel = div("group scenarios", el("h2", {}, "Data"), list, advice, chooseButton("Add data…", true, open));

  const row = (name: string, role: string, rest: Choices) => {
    const remove = button("Remove", () => state.change(rest), "link");
    remove.ariaLabel = `Remove ${name}`;
    return div("constant", div("name", el("span", {}, name), remove), hint(role));
  };
  let listed: unknown[] = [];
  state.watch(["model", "choices"], ({ model, choices: { files, data, saved } }) => {
    panel.hidden = !model?.plain && !files && !saved;
    if ([files, data, saved].every((part, i) => part === listed[i])) return;
    listed = [files, data, saved];
    const rows = Object.keys(files ?? {}).map((name) => {
      const { [name]: _, ...others } = files ?? {};
      const otherData = data?.filter((other) => other !== name);
      return row(name, data?.includes(name) ? "A table over time" : "For the model to read", {
        files: Object.keys(others).length > 0 ? others : undefined,
        data: otherData?.length ? otherData : undefined,
      });
    });
    fill(list, ...rows, saved && row("The workbook's data", "As it was saved there", { saved: undefined }));
    advice.hidden = list.childElementCount > 0;
  });
  return panel;
}

/** A constant's box, with its bounds. It gives the text that asks for its fit, or none. */
function choice(name: string): { element: HTMLElement; text(): string[] } {
  const box = el("input");
  const bound = (end: string) =>
    el("input", { type: "number", step: "any", placeholder: end, ariaLabel: `The ${end} of ${name}`, hidden: true });
  const [least, most] = [bound("least"), bound("most")];
  box.onchange = () => {
    least.hidden = most.hidden = !box.checked;
  };
  return {
    element: div("fitted", checkbox(name, box), least, most),
    text() {
      if (!box.checked) return [];
      return [least.value || most.value ? `${name}=${least.value}:${most.value}` : name];
    },
  };
}

function account({ summary, constants, warnings, statistics, key }: FitAccount): (HTMLElement | undefined)[] {
  const asTable = (label: string, [header, ...rows]: string[][]) => header && table(label, header, rows);
  const warning = (text: string) => el("p", { className: "note" }, el("strong", {}, "Warning: "), text);
  return [
    el("p", {}, summary),
    asTable("The fitted constants", constants),
    div("messages", ...warnings.map(warning)),
    asTable("The statistics", statistics),
    hint(key),
  ];
}

export function fitPanel(state: ModelState, engine: Engine): HTMLElement {
  const list = div("fittable");
  const result = el("div", { className: "stack", role: "status" });
  const messages = new Messages();
  const start = button("Fit", fit, "primary");
  const advice = hint("Check the constants to fit. With none, this only measures how close the run is.");
  const panel = el("section", { className: "card fit", ariaLabel: "Fit to the data" });
  fill(panel, el("h2", {}, "Fit to the data"), list, div("name", advice, start), messages.element, result);
  let choices: ReturnType<typeof choice>[] = [];
  /** The choices that the result is of. */
  let fitted: Choices | undefined;

  async function fit(): Promise<void> {
    const asked = state.now.choices;
    start.disabled = true;
    messages.show([]);
    const vary = choices.flatMap((one) => one.text());
    const { value: answer, error } = await resultOf(engine.run("Fit", { choices: asked, vary }));
    start.disabled = false;
    start.focus();
    if (!answer) return messages.show([error]);
    if (state.now.choices !== asked) return messages.show([], ["the choices changed during the fit, so fit again"]);
    if (vary.length > 0) state.change({ set: { ...asked.set, ...answer.value.values } });
    fitted = state.now.choices;
    state.set({ command: answer.value.command });
    fill(result, ...account(answer.value.account));
  }

  let builtFor = "";
  state.watch(["model", "refusal"], ({ model, refusal }) => {
    panel.hidden = !model?.plain?.isObserved;
    panel.inert = refusal !== undefined;
    const names = panel.hidden ? [] : (model?.constants ?? []).map(({ name }) => name);
    if (builtFor === JSON.stringify(names)) return;
    builtFor = JSON.stringify(names);
    choices = names.map(choice);
    fill(list, ...choices.map(({ element }) => element));
  });
  state.watch(["choices"], (now) => {
    if (now.choices === fitted) return;
    fill(result);
    messages.show([]);
  });
  return panel;
}
