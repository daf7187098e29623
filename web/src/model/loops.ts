// The feedback loops, each with its share at the picked time. Pressing one lights its path in the diagram.

import { button, div, el, fill, hint, setText } from "../dom";
import type { ModelState } from "./state";

export function loopsPanel(state: ModelState): HTMLElement {
  const list = el("div", { className: "buttons", role: "group", ariaLabel: "Loops" });
  const [sentence, picked, remarks] = [el("p"), hint(), hint()];
  const find = button("Find the loops", () => state.set({ patientWith: state.now.model }));
  const panel = div("group loops", el("h2", {}, "Feedback loops"), list, sentence, picked, remarks, find);
  // The buttons last while a run plays, so that none is replaced under the pointer.
  let buttons = new Map<string, HTMLButtonElement>();
  state.watch(["frame", "loop"], ({ frame, loop }) => {
    const { loops = [], slow = false } = frame?.feedback ?? {};
    panel.hidden = !frame?.feedback;
    find.hidden = !slow;
    if (loops.map(({ key }) => key).join() !== [...buttons.keys()].join()) {
      const toggle = (key: string) => button("", () => state.set({ loop: state.now.loop === key ? "" : key }));
      buttons = new Map(loops.map(({ key }) => [key, toggle(key)]));
      fill(list, ...buttons.values());
    }
    for (const { key, name, share, about } of loops) {
      const control = buttons.get(key);
      if (control)
        setText(Object.assign(control, { title: about, ariaPressed: `${key === loop}` }), `${name} ${share}`);
    }
    setText(sentence, frame?.feedback?.sentence ?? "");
    setText(picked, loops.find(({ key }) => key === loop)?.about ?? "");
    setText(remarks, frame?.feedback?.remarks ?? "");
  });
  return panel;
}
