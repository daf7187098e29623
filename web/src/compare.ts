// The Compare view: a program's output in, and the verdict on it out.

import example from "../../examples/compare/student.txt";
import { BoardCanvas, key } from "./board";
import { automaticBox, numberBox } from "./boxes";
import { ChartFigure } from "./chart";
import { button, card, checkbox, div, el, field, fill, hint, option, setText, table } from "./dom";
import type { Answer, Engine } from "./engine";
import { ExplanationPanel } from "./explanation";
import { dropZone, fileList, save } from "./files";
import type { Board, Choices, Comparison, Difference, Passage, Verdict } from "./jobs";
import { Messages } from "./messages";
import type { ModelState } from "./model/state";
import type { Brought } from "./protocol";
import { latest, type Result, resultOf, Store } from "./store";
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

interface Input {
  /** Those of the Model view, as they were when this view was last in sight. */
  choices: Choices;
  /** The output to check is one of these two. */
  text: string;
  files: Brought[];
  /** A new object asks for a verdict. There is none while the text is being typed. */
  asked: object | undefined;
  /** The rest is only for a board. */
  reading: { ownStart: boolean; edges: string; variable: string; live: string; dead: string; generations?: number };
}

interface State extends Input {
  verdict: Result<Answer<Comparison>> | undefined;
  reportError: unknown;
}

const automatic: Input["reading"] = { ownStart: false, edges: "", variable: "", live: "", dead: "" };

function boardOptions(store: Store<State>): HTMLElement {
  const read = (some: Partial<Input["reading"]>) => void store.set({ reading: { ...store.now.reading, ...some } });
  const ownStart = el("input", { onchange: () => read({ ownStart: ownStart.checked }) });
  const edges = el("select", { onchange: () => read({ edges: edges.value }) }, option("", "Automatic"));
  edges.append(option("dead", "Dead"), option("wrap", "Wrap"), option("infinite", "Infinite"));
  const box = (key: "variable" | "live" | "dead") => automaticBox((text) => read({ [key]: text }));
  const generations = numberBox("whole", (generations) => read({ generations }));
  generations.placeholder = "All";
  return div(
    "stack",
    div("row", field("Edges", edges), field("Variable", box("variable"))),
    div("row", field("Live symbol", box("live")), field("Dead symbol", box("dead"))),
    field("Generations", generations),
    checkbox("Take the start from the Model view", ownStart),
  );
}

export function compareView(state: ModelState, engine: Engine): View {
  const store = new Store<State>({
    choices: {},
    text: "",
    files: [],
    asked: undefined,
    reading: automatic,
    verdict: undefined,
    reportError: undefined,
  });

  function run({ choices, text, files, reading }: Input, report: boolean) {
    const { edges, ...rest } = state.now.model?.plain ? automatic : reading;
    const bytes = new TextEncoder().encode(text);
    const request = { choices: edges ? { ...choices, edges } : choices, ...rest, report };
    return engine.run(
      "Compare",
      request,
      files.length > 0 ? files : [{ name: "Your output", size: bytes.length, bytes }],
    );
  }

  const judge = latest<Answer<Comparison>>((verdict) => store.set({ verdict, reportError: undefined }));
  store.watch(["choices", "text", "files", "asked", "reading"], (input) => {
    const isReady = input.asked && (input.files.length > 0 || input.text !== "");
    judge(isReady ? () => run(input, false) : undefined);
  });

  const take = (files: Brought[]) => store.set({ files, text: "", asked: {} });
  const pasted = el("textarea", { spellcheck: false, wrap: "off" });
  pasted.oninput = (event) => {
    const isPaste = event instanceof InputEvent && event.inputType === "insertFromPaste";
    store.set({ text: pasted.value, files: [], asked: isPaste ? {} : undefined });
  };
  const list = div("");
  store.watch(["text", "files"], ({ text, files }) => {
    if (pasted.value !== text) pasted.value = text;
    fill(list, fileList("File", files, take));
    list.hidden = files.length === 0;
  });

  const messages = new Messages();
  const said = el("p", { className: "spoken", role: "status" });
  const welcome = div("card welcome", "The verdict comes here, with the cause and the first difference.");
  const verdicts = div("stack");
  const report = button("Download the report", async () => {
    const { value, error } = await resultOf(run(store.now, true));
    value?.files.forEach(save);
    store.set({ reportError: error });
  });
  store.watch(["verdict", "reportError"], ({ verdict, reportError }) => messages.show([verdict?.error, reportError]));
  store.watch(["verdict"], ({ verdict }) => {
    const value = verdict?.value?.value;
    setText(said, value?.verdicts[0]?.text ?? "");
    report.hidden = !value || value.rows.length > 0;
    if (!value) return fill(verdicts, welcome);
    const summary = value.rows.length > 0 && div("card", table("Verdicts", value.header, value.rows));
    fill(verdicts, summary, ...value.verdicts.map(verdictCard));
    verdicts.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
  });

  const against = el("strong");
  const forBoards = boardOptions(store);
  const tryExample = button("Try an example", () => store.set({ text: example, files: [], asked: {} }));
  const compare = button("Compare", () => store.set({ asked: {} }), "primary");
  const input = card(
    "The output to check",
    el("h2", { className: "title" }, "Check a program"),
    el("p", {}, "Its output is compared with ", against, ", as it is set in the Model view."),
    field("Paste the output here", pasted),
    dropZone("Or drop files or a folder here.", "Choose files…", true, take),
    list,
    hint("Printed boards, Stella or Vensim models and tables, NetLogo worlds, Golly files and lifesheet's workbooks."),
    forBoards,
    div("buttons", compare, tryExample, report),
  );
  const element = div("compare", input, div("results", messages.element, said, verdicts));
  element.hidden = true;
  const enter = () => store.set({ choices: state.now.choices });
  state.watch(["model", "refusal"], ({ model, refusal }) => {
    const { title = "the model", board } = (!refusal && model) || {};
    setText(against, board?.rule && !title.includes(board.rule) ? `${title} (${board.rule})` : title);
    forBoards.hidden = Boolean(model?.plain);
    tryExample.hidden = !board?.rule;
    if (!element.hidden) enter();
  });
  return { name: "Compare", element, enter, drop: take };
}
