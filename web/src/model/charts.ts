// The charts of the run, and how far a long run has come.

import { ChartFigure } from "../chart";
import { button, div, el, fill, setText } from "../dom";
import type { ModelState } from "./state";

export function chartsPanel(state: ModelState): HTMLElement {
  const panel = el("div", { className: "charts", tabIndex: 0 }); // on a phone it scrolls
  let figures: ChartFigure[] = [];
  let lines = 0;
  state.watch(["charts"], (now) => {
    const charts = now.charts?.charts ?? [];
    const wanted = state.now.model?.plain && innerWidth > 700 ? 13 : 9;
    if (figures.length !== charts.length || lines !== wanted) {
      lines = wanted;
      figures = charts.map(() => new ChartFigure(lines));
      fill(panel, ...figures.map((figure) => figure.element));
    }
    for (const [i, chart] of charts.entries()) figures[i]?.draw(chart);
  });
  state.watch(["charts", "frame"], ({ frame }) => {
    for (const figure of figures) figure.point(frame?.time ?? 0);
  });
  state.watch(["pick"], () => panel.scrollTo(0, 0));
  return panel;
}

export function runProgress(state: ModelState): HTMLElement {
  const label = el("span");
  const bar = el("progress", { ariaLabel: "Progress" });
  const toggle = button("", () => state.set({ canceled: !state.now.canceled, playing: false }));
  const line = div("progress running", label, bar, toggle);
  state.watch(["model", "frame", "charts", "canceled", "refusal"], ({ model, frame, charts, canceled, refusal }) => {
    line.hidden = !canceled && (refusal !== undefined || !(frame?.paused || charts?.paused));
    const [done, last] = [frame?.paused ? frame.step : (charts?.done ?? 0), model?.last ?? 0];
    const count = `${model?.plain ? "steps" : "generations"}: ${done.toLocaleString("en")} of ${last.toLocaleString("en")}`;
    setText(label, canceled ? "The run was canceled." : count);
    bar.value = done / Math.max(last, 1);
    bar.hidden = canceled;
    line.classList.toggle("running", !canceled);
    setText(toggle, canceled ? "Go on" : "Cancel");
  });
  return line;
}
