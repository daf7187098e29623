// The Model view: choices on the left, and two columns that show the run.

import { ChartFigure } from "../chart";
import { card, div, el, fill } from "../dom";
import type { Engine } from "../engine";
import { ExplanationPanel } from "../explanation";
import { chooseButton } from "../files";
import { Messages } from "../messages";
import type { Brought } from "../protocol";
import type { View } from "../view";
import { constantsPanel } from "./constants";
import { diagram, variableList } from "./diagram";
import { downloads } from "./downloads";
import { Editor } from "./editor";
import { player } from "./player";
import { modelChooser, runSettings } from "./settings";
import { boardStage } from "./stage";
import type { ModelState } from "./state";

function chartsPanel(state: ModelState): HTMLElement {
  const panel = el("div", { className: "charts", tabIndex: 0 }); // on a phone it scrolls
  let figures: ChartFigure[] = [];
  let lines = 0;
  const point = () => {
    for (const figure of figures) figure.point(state.frame?.time ?? 0);
  };
  state.on("frame", point);
  state.on("charts", () => {
    const wanted = state.model?.plain && innerWidth > 700 ? 13 : 9;
    if (figures.length !== state.charts.length || lines !== wanted) {
      lines = wanted;
      figures = state.charts.map(() => new ChartFigure(lines));
      fill(panel, ...figures.map((figure) => figure.element));
    }
    for (const [i, chart] of state.charts.entries()) figures[i]?.draw(chart);
    point();
  });
  return panel;
}

export function modelView(state: ModelState, background: Engine): View {
  const [ofModel, ofFiles] = [new Messages(), new Messages()];
  const editor = new Editor(state);
  const stage = boardStage(state);
  const controls = player(state, stage.tools);
  const [picture, variables, charts] = [diagram(state), variableList(state), chartsPanel(state)];
  const explanation = new ExplanationPanel();
  const { buttons, command } = downloads(state, background, ofFiles);
  const [run, account, curves] = [card("The run"), card("Explanation"), card("Charts")];
  const [first, second] = [div("column"), div("column")];
  const columns = div("columns", first, second);
  const waiting = div("card welcome", "Starting…");
  const chooser = modelChooser(state, editor.toggle);
  const parts = [run, account, curves, command];
  let isPlain: boolean | undefined;

  /** Puts the parts where the kind of model wants them. */
  function arrange(): void {
    const board = state.model?.board;
    for (const part of parts) part.hidden = !state.model;
    waiting.hidden = Boolean(state.model);
    columns.classList.toggle("wide", board !== undefined && board.cols > 1.8 * board.rows && board.cols > 30);
    if (isPlain === Boolean(state.model?.plain)) return;
    isPlain = Boolean(state.model?.plain);
    columns.classList.toggle("plain", isPlain);
    if (isPlain) {
      fill(run, picture, controls);
      fill(account, variables, explanation.element);
      fill(curves, charts);
      fill(first, editor.element, run, account, command);
      fill(second, curves);
    } else {
      fill(run, stage.element, controls, charts);
      fill(explanation.picture, picture);
      fill(account, explanation.element);
      fill(first, run);
      fill(second, editor.element, account, command);
    }
  }

  const open = (files: Brought[]) =>
    void ofFiles.attempt(async () => {
      const { value } = await state.engine.run("Open", state.choices, files);
      const { choices, notes } = value;
      const isNewModel = choices.text !== state.choices.text;
      if (state.replace(choices) && isNewModel) state.keep({ text: choices.text });
      return notes;
    });

  arrange();
  state.on("model", arrange);
  state.on("choices", () => ofFiles.show());
  state.on("frame", () => state.frame && explanation.show(state.frame.explanation));
  state.on("playing", () => explanation.sentence.setAttribute("aria-live", state.playing ? "off" : "polite"));
  state.on("messages", () => {
    const notes = [
      ...(state.broken ? [] : (state.model?.notes ?? [])),
      ...(state.addressNote ? [state.addressNote] : []),
    ];
    ofModel.show(editor.holdsError ? undefined : state.error, notes);
    waiting.remove();
    for (const part of parts) part.inert = state.broken;
  });
  return {
    name: "Model",
    element: div(
      "model",
      div("side", card("Model", chooser), card("Choices", constantsPanel(state), runSettings(state))),
      div("results", ofFiles.element, ofModel.element, waiting, columns),
    ),
    actions: div("actions", chooseButton("Open a file…", false, open), ...buttons),
    drop: open,
  };
}
