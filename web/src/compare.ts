// The Compare view: a program's output in, and the verdict on it out.

import example from "../../examples/compare/student.txt";
import { BoardCanvas, key } from "./board";
import { ChartFigure } from "./chart";
import { button, card, checkbox, div, el, field, fill, hint, numberBox, option, setText, table } from "./dom";
import type { Engine } from "./engine";
import { ExplanationPanel } from "./explanation";
import { DropZone, save } from "./files";
import type { Board, Difference, Passage, Verdict } from "./jobs";
import { Messages } from "./messages";
import type { ModelState } from "./model/state";
import type { View } from "./view";

const passage = (className: string) => (p: Passage) =>
  div(className, p.heading !== "" && el("h3", {}, p.heading), ...p.paragraphs.map((text) => el("p", {}, text)));

function boardFigure(board: Board, caption: string): HTMLElement {
  const drawn = new BoardCanvas(() => 300);
  const marked = board.marked.map(
    (i) => `${board.rows[Math.floor(i / board.cols.length)]}${board.cols[i % board.cols.length]}`,
  );
  Object.assign(drawn.canvas, { role: "img", ariaLabel: [caption, ...marked].join(", ") });
  drawn.draw(board);
  return el("figure", {}, el("figcaption", {}, caption), drawn.element);
}

function difference({ caption, sentence, time, boards, chart, explanation }: Difference): HTMLElement {
  const curves = new ChartFigure(16);
  if (chart) curves.draw({ ...chart, title: caption });
  curves.point(time);
  const account = new ExplanationPanel();
  if (explanation) account.show(explanation);
  const outline = el("span", {}, el("span", { className: "swatch outline" }), "differs");
  return div(
    "stack",
    chart ? curves.element : el("h3", {}, caption),
    boards[0] && div("pair", ...boards.map((board, i) => boardFigure(board, i === 0 ? "The file" : "The model"))),
    boards[0] && div("key", ...key(boards[0].looks.filter((look) => look.name)), outline),
    el("p", {}, sentence),
    explanation && account.element,
  );
}

const verdictCard = (v: Verdict) =>
  el(
    "article",
    { className: "card" },
    el("h2", { className: v.match ? "verdict match" : "verdict" }, v.text),
    ...v.causes.map(passage("cause")),
    v.start && boardFigure(v.start, "A start that settles it"),
    v.difference && difference(v.difference),
    ...v.details.map(passage("hint")),
  );

export function compareView(state: ModelState, engine: Engine): View {
  const messages = new Messages();
  const said = el("p", { className: "spoken", role: "status" });
  const welcome = div("card welcome", "The verdict comes here, with the cause and the first difference.");
  const verdicts = div("stack", welcome);
  const changed = () => void compare();
  const zone = new DropZone("Or drop files or a folder here.", "Choose files…", true, () => {
    pasted.value = "";
    changed();
  });
  const pasted = el("textarea", { spellcheck: false, wrap: "off" });
  const ownStart = el("input", { onchange: changed });
  const edges = el("select", {}, option("", "Automatic"), option("dead", "Dead"));
  edges.append(option("wrap", "Wrap"), option("infinite", "Infinite"));
  edges.onchange = changed;
  const textBox = () => el("input", { type: "text", placeholder: "Automatic", onchange: changed });
  const [variable, live, dead] = [textBox(), textBox(), textBox()];
  const generations = Object.assign(numberBox("1", changed), { placeholder: "All" });
  const forBoards = div(
    "stack",
    div("row", field("Edges", edges), field("Variable", variable)),
    div("row", field("Live symbol", live), field("Dead symbol", dead)),
    field("Generations", generations),
    checkbox("Take the start from the Model view", ownStart),
  );
  const against = el("strong");
  const report = button("Download the report", () => void download());
  report.hidden = true;
  let compared = state.choices;

  pasted.oninput = () => zone.hold([]);
  pasted.onpaste = () => setTimeout(changed);

  function run(withReport: boolean) {
    const isBoard = Boolean(state.model?.board);
    const choices = isBoard && edges.value ? { ...state.choices, edges: edges.value } : state.choices;
    const typed = (box: HTMLInputElement) => (isBoard ? box.value : "");
    const reading = { variable: typed(variable), live: typed(live), dead: typed(dead) };
    const last = typed(generations) === "" ? undefined : generations.valueAsNumber;
    const request = { choices, ...reading, generations: last, ownStart: ownStart.checked, report: withReport };
    const text = { name: "Your output", data: new Blob([pasted.value]) };
    return engine.run("Compare", request, zone.files.length > 0 ? zone.files : [text]);
  }

  async function compare(): Promise<void> {
    compared = state.choices;
    report.hidden = true;
    fill(verdicts, welcome);
    setText(said, "");
    const hasInput = zone.files.length > 0 || pasted.value !== "";
    await messages.latest(hasInput ? run(false) : undefined, ({ value }) => {
      const summary = value.rows.length > 0 && div("card", table("Verdicts", value.header, value.rows));
      fill(verdicts, summary, ...value.verdicts.map(verdictCard));
      setText(said, value.verdicts[0]?.text ?? "");
      report.hidden = summary !== false;
      verdicts.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
      return [];
    });
  }

  const download = () =>
    messages.attempt(async () => {
      (await run(true)).files.forEach(save);
      return [];
    });

  const tryExample = () => {
    pasted.value = example;
    zone.hold([]);
    changed();
  };
  const exampleButton = button("Try an example", tryExample);
  state.on("model", () => {
    const { title, board } = state.model ?? {};
    setText(against, board?.rule && !title?.includes(board.rule) ? `${title} (${board.rule})` : (title ?? ""));
    forBoards.hidden = !board;
    exampleButton.hidden = !board?.rule;
  });
  const input = card(
    "The output to check",
    el("h2", { className: "title" }, "Check a program"),
    el("p", {}, "Its output is compared with ", against, ", as it is set in the Model view."),
    field("Paste the output here", pasted),
    zone.element,
    hint("Printed boards, Stella or Vensim models and tables, NetLogo worlds, Golly files and lifesheet's workbooks."),
    forBoards,
    div("buttons", button("Compare", changed, "primary"), exampleButton, report),
  );
  return {
    name: "Compare",
    element: div("compare", input, div("results", messages.element, said, verdicts)),
    enter: () => compared !== state.choices && changed(),
    drop: (files) => zone.take(files),
  };
}
