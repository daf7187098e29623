// A slider for each constant, and a row of boxes for each table.

import { numberBox, setValue } from "../boxes";
import { button, div, el, field, fill, hint } from "../dom";
import type { Constant } from "../jobs";
import type { ModelState } from "./state";

/** With more constants than this, the rest are found by name. */
const mostShown = 24;

interface Control {
  element: HTMLElement;
  show(value: number): void;
}

type Setter = (value?: number) => undefined;

function slider(constant: Constant, set: Setter): Control {
  const { name, about, min, max, step } = constant;
  const box = Object.assign(numberBox("any", set), { ariaLabel: `${name}, as a number` });
  const range = el("input", { type: "range", ariaLabel: name, min: `${min}`, max: `${max}`, step: `${step}` });
  range.oninput = () => set(range.valueAsNumber);
  return {
    element: div("constant", div("name", el("span", {}, name), box), range, about !== "" && hint(about)),
    show(value) {
      setValue(box, value);
      range.value = `${value}`;
    },
  };
}

function entry({ name, table = "", min, max, step }: Constant, set: Setter): Control {
  const isSwitch = min === 0 && max === 1 && step === 1;
  const box = isSwitch ? el("input", { type: "checkbox" }) : numberBox("any", set);
  if (isSwitch) box.onchange = () => set(Number(box.checked));
  box.ariaLabel = name;
  return {
    element: field(name.slice(table.length + 1, -1), box),
    show(value) {
      box.checked = value !== 0;
      setValue(box, value);
    },
  };
}

export function constantsPanel(state: ModelState): HTMLElement {
  const list = div("stack");
  const reset = button("Reset", () => state.change({ set: undefined }), "link");
  const search = el("input", { type: "search", ariaLabel: "Find a constant", oninput: () => build() });
  const panel = div("group", div("name", el("h2", {}, "Constants"), reset), search, list);
  search.hidden = true;
  let controls = new Map<string, Control>();
  let builtFor: string | undefined;

  const setter = (name: string): Setter => {
    return (value) => {
      const { [name]: _, ...others } = state.now.choices.set ?? {};
      const set = value === undefined ? others : { ...others, [name]: value };
      state.change({ set: Object.keys(set).length > 0 ? set : undefined });
    };
  };

  function build(): void {
    const all = state.now.model?.constants ?? [];
    const found = all.filter((constant) => constant.name.toLowerCase().includes(search.value.toLowerCase()));
    const numbers = found.filter((constant) => !constant.table);
    const tables = new Map<string, HTMLElement>();
    controls = new Map();
    fill(list);
    for (const constant of [...numbers.slice(0, mostShown), ...found.filter((constant) => constant.table)]) {
      const { name, table, about } = constant;
      const control = (table ? entry : slider)(constant, setter(name));
      controls.set(name, control);
      if (table && !tables.has(table)) {
        const entries = div("entries");
        tables.set(table, entries);
        list.append(div("constant", div("name", table), entries, about !== "" && hint(about)));
      }
      (tables.get(table ?? "") ?? list).append(control.element);
    }
    if (numbers.length > mostShown) list.append(hint(`${numbers.length - mostShown} more can be found by name.`));
    search.placeholder = `Find one of ${all.length}`;
    search.hidden = all.filter((constant) => !constant.table).length <= mostShown;
    showValues();
  }

  function showValues(): void {
    const set = new Map(Object.entries(state.now.choices.set ?? {}));
    for (const { name, value } of state.now.model?.constants ?? []) controls.get(name)?.show(set.get(name) ?? value);
    reset.hidden = set.size === 0;
    panel.hidden = reset.hidden && !state.now.model?.constants.length;
  }

  // The controls last as long as the model's own constants, so that none is replaced under the pointer.
  state.watch(["model"], ({ model }) => {
    const constants = JSON.stringify(model?.constants);
    if (builtFor === constants) return;
    builtFor = constants;
    search.value = "";
    build();
  });
  state.watch(["choices"], showValues);
  return panel;
}
