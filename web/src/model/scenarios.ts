// Runs that are kept beside the present one.

import { button, div, el, fill, hint } from "../dom";
import type { Engine } from "../engine";
import { resultOf } from "../store";
import type { ModelState } from "./state";

export function scenariosPanel(state: ModelState, engine: Engine): HTMLElement {
  const name = el("input", { type: "text", ariaLabel: "Name of the run", placeholder: "Its name" });
  const keep = button("Keep this run", () => void change({ name: name.value, remove: false }));
  const list = div("stack");
  // A scenario may be why the choices give no model, and is then not listed.
  const clear = button("Remove all", () => state.change({ scenarios: undefined, kept: undefined }), "link");
  const advice = hint("Keep a run to compare others with it. All the runs share From, To and Method.");
  const panel = div(
    "group scenarios",
    div("name", el("h2", {}, "Scenarios"), clear),
    div("keep", name, keep),
    advice,
    list,
  );

  async function change(request: { name: string; remove: boolean }): Promise<void> {
    const { choices } = state.now;
    const { value: answer, error } = await resultOf(engine.run("Keep", { choices, ...request }));
    if (!answer) return state.set({ outcome: { error } });
    const { scenarios, kept, set, dt, seed } = answer.value;
    const movedSince = state.now.choices !== choices;
    state.change({ scenarios, kept, ...(!movedSince && { set, dt, seed }) });
    if (request.remove) name.focus();
    else name.value = "";
  }
  name.onkeydown = (event) => {
    if (event.key === "Enter") keep.click();
  };
  state.watch(["model", "choices", "refusal"], ({ model, choices, refusal }) => {
    clear.hidden = refusal === undefined || !(choices.scenarios ?? choices.kept);
    panel.hidden = !model?.plain && clear.hidden;
    keep.disabled = refusal !== undefined;
  });
  let listed = "";
  state.watch(["model"], ({ model }) => {
    const scenarios = model?.plain?.scenarios ?? [];
    if (listed === JSON.stringify(scenarios)) return;
    listed = JSON.stringify(scenarios);
    const rows = scenarios.map((scenario) => {
      const remove = button("Remove", () => void change({ name: scenario.name, remove: true }), "link");
      remove.ariaLabel = `Remove ${scenario.name}`;
      return div("constant", div("name", el("span", {}, scenario.name), remove), hint(scenario.settings));
    });
    fill(list, ...rows);
  });
  return panel;
}
