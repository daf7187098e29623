// The Model view: choices on the left, and two columns that show the run.

import { card, div, fill } from "../dom";
import { type Engine, Refusal } from "../engine";
import { ExplanationPanel } from "../explanation";
import { chooseButton } from "../files";
import { Messages, textOf } from "../messages";
import type { Brought } from "../protocol";
import { resultOf } from "../store";
import type { View } from "../view";
import { chartsPanel, runProgress } from "./charts";
import { checksPanel } from "./checks";
import { constantsPanel } from "./constants";
import { dataPanel, fitPanel } from "./data";
import { diagram, variableList } from "./diagram";
import { downloads } from "./downloads";
import { editor } from "./editor";
import { loopsPanel } from "./loops";
import { player } from "./player";
import { scenariosPanel } from "./scenarios";
import { modelChooser, runSettings } from "./settings";
import { boardStage } from "./stage";
import type { ModelState } from "./state";

/** Makes a file the model, or the start, or adds files to a plain model. */
async function open(state: ModelState, engine: Engine, files: Brought[]): Promise<void> {
  const { choices: old, pick } = state.now;
  engine.hurry();
  const { value: answer, error } = await resultOf(engine.run("Open", old, files));
  if (!answer) return state.set({ outcome: { error } });
  const { choices, notes, isModel } = answer.value;
  if (!(await state.replace({ choices, pick: isModel ? "" : pick }))) return;
  if (isModel) state.keep(choices);
  state.set({ outcome: { value: notes } });
}

/** While the editor is open the messages come under it, where they do not push it about. */
function showMessages(state: ModelState, above: Messages, underEditor: Messages): void {
  state.watch(["model", "refusal", "failure", "charts", "address", "outcome", "editing", "drawing"], (now) => {
    const { model, refusal, failure, charts, address, outcome, editing, drawing } = now;
    const ofRun = [failure, charts?.failure && new Refusal(charts.failure)];
    // A note that came with a stroke would move the board under the pen.
    const notes = [...(outcome?.value ?? []), ...(refusal || drawing ? [] : (model?.notes ?? []))];
    if (address?.error) notes.push(textOf(address.error));
    (editing ? above : underEditor).show([]);
    (editing ? underEditor : above).show([outcome?.error, ...(refusal ? [refusal] : ofRun)], notes);
  });
}

export function modelView(state: ModelState, live: Engine, background: Engine): View {
  const messages = new Messages();
  const text = editor(state);
  const stage = boardStage(state);
  const controls = player(state, stage.tools);
  const [picture, variables, charts] = [diagram(state), variableList(state), chartsPanel(state)];
  const loops = loopsPanel(state);
  const explanation = new ExplanationPanel();
  const { buttons, command } = downloads(state, live, background);
  const [run, account, curves] = [card("The run"), card("Explanation"), card("Charts")];
  // The editor is never moved, since that would take the keyboard from it.
  const [first, second] = [div("cards"), div("column")];
  const columns = div("columns", div("column", text.element, first), second);
  const waiting = div("card welcome", "Starting…");
  const checks = checksPanel(state, text.goToLine);
  const fit = fitPanel(state, background);
  const parts = [run, account, curves, command];
  let arranged = "";

  state.watch(["model", "editing"], ({ model, editing }) => {
    const { board, plain } = model ?? {};
    for (const part of parts) part.hidden = !model;
    columns.classList.toggle("wide", !editing && board !== undefined && board.cols > Math.max(1.8 * board.rows, 30));
    columns.classList.toggle("plain", Boolean(plain));
    columns.classList.toggle("editing", editing);
    const wanted = plain ? "plain" : `board ${editing}`;
    if (arranged === wanted) return;
    arranged = wanted;
    if (plain) {
      fill(run, picture, controls, loops);
      fill(account, variables, explanation.element);
      fill(curves, charts);
      fill(first, checks, fit, run, account, command);
      fill(second, curves);
    } else {
      fill(run, stage.element, controls, charts);
      fill(explanation.picture, picture);
      fill(account, stage.cellField, explanation.element);
      fill(editing ? second : first, run);
      fill(editing ? first : second, account, command);
    }
  });
  state.watch(["frame"], ({ frame }) => {
    explanation.element.hidden = !frame;
    if (frame) explanation.show(frame.explanation);
  });
  state.watch(["playing"], ({ playing }) => explanation.sentence.setAttribute("aria-live", playing ? "off" : "polite"));
  // Whatever does not belong to the present choices is dimmed.
  state.watch(["loaded", "refusal", "failure"], ({ loaded, refusal, failure }) => {
    if (loaded || refusal) waiting.remove();
    for (const part of parts) part.inert = !loaded || refusal !== undefined;
    for (const part of [stage.element, picture, loops, explanation.element]) part.inert = failure !== undefined;
  });
  showMessages(state, messages, text.messages);

  const drop = (files: Brought[]) => void open(state, live, files);
  const choices = card(
    "Choices",
    scenariosPanel(state, live),
    constantsPanel(state),
    dataPanel(state, drop),
    runSettings(state),
  );
  const side = div("side", card("Model", modelChooser(state, text.toggle)), choices);
  const actions = div("actions", chooseButton("Open a file…", true, drop), ...buttons);
  state.watch(["started"], ({ started }) => {
    side.inert = actions.inert = !started;
  });
  return {
    name: "Model",
    element: div("model", side, div("results", messages.element, runProgress(state), waiting, columns)),
    actions,
    drop,
  };
}
