// The controls that choose the model, and its board or its clock.

import { automaticBox, numberBox, setValue, textBox } from "../boxes";
import { button, checkbox, div, el, field, fill, hint, option, setText } from "../dom";
import type { Choices, Entry, Model } from "../jobs";
import type { ModelState } from "./state";

type NumberChoice = "rows" | "cols" | "generations" | "seed" | "random" | "start" | "stop" | "dt";

const group = (label: string, entries: Entry[] = []) =>
  el("optgroup", { label }, ...entries.map((entry) => option(entry.value, entry.label)));

/** Calls draw whenever the choices, the model or the lists change. */
function follow(state: ModelState, draw: (choices: Choices, model: Model | undefined) => void): void {
  state.watch(["choices", "model", "catalog", "asking", "refusal"], ({ choices, model, asking, refusal }) => {
    // A refused pattern has no rule or edges, and the model's own could not be chosen if they were shown.
    if (!asking) draw(choices, refusal && choices.patternFile && !state.now.loaded ? undefined : model);
  });
}

/** A box that shows the user's choice, or else what the model has. */
function numberField(state: ModelState, label: string, key: NumberChoice, own: (model: Model) => number | undefined) {
  const whole = ["rows", "cols", "generations", "seed"].includes(key);
  const box = numberBox(whole ? "whole" : "any", (value) => {
    if (value === 0 && (key === "rows" || key === "cols")) return "Type 1 or more.";
    state.change({ [key]: value });
    return undefined;
  });
  follow(state, (choices, model) => setValue(box, choices[key] ?? (model && own(model))));
  return field(label, box);
}

function listField(state: ModelState, label: string, key: "edges" | "method", options: HTMLOptionElement[]) {
  const list = el("select", { onchange: () => state.change({ [key]: list.value }) }, ...options);
  follow(state, (choices, model) => {
    list.value = choices[key]?.toLowerCase() ?? (key === "edges" ? model?.board?.edges : model?.plain?.method) ?? "";
  });
  return field(label, list);
}

export function modelChooser(state: ModelState, edit: HTMLElement): HTMLElement {
  const list = el("select", { ariaLabel: "Model" });
  const own = option("file");
  const about = hint();
  const more = el("details", {}, el("summary", {}, "About this model"), about);
  // Life is left unnamed, as in the command, so that a pattern may bring its own rule.
  list.onchange = () => state.replace({ choices: { model: list.selectedIndex === 1 ? undefined : list.value } });
  state.watch(["catalog"], ({ catalog }) =>
    fill(list, own, group("On a board", catalog?.boardModels), group("Without a board", catalog?.plainModels)),
  );
  follow(state, ({ model: name, text, rule, pattern, patternFile }, model) => {
    const listed = Array.from(list.options).find((entry) => entry.value === (name?.toLowerCase() ?? "life"));
    const isOwn = !listed || text !== undefined || rule !== undefined || (!name && patternFile !== undefined);
    own.text = text === undefined && model ? model.title : (name ?? rule ?? pattern ?? "");
    own.hidden = own.disabled = !isOwn;
    (isOwn ? own : listed).selected = true;
    setText(about, model?.about ?? "");
    more.hidden = !model?.about;
  });
  return div(
    "group",
    div("name", el("h2", {}, "Model"), edit),
    list,
    hint(
      "Or drop a Stella, Vensim, TOML or pattern file, or a workbook, on this page. Your files stay on your computer.",
    ),
    more,
  );
}

function startField(state: ModelState): HTMLElement {
  const starts: Record<string, Choices> = { own: {}, empty: { cells: "" }, random: { random: 0.4 } };
  const brought = option("brought");
  const list = el("select");
  state.watch(["catalog"], ({ catalog }) =>
    fill(
      list,
      brought,
      option("own", "The model's own"),
      option("empty", "Empty"),
      option("random", "Random"),
      group("Patterns", catalog?.patterns),
    ),
  );
  list.onchange = () => {
    const { cells, random, pattern, patternFile, live, dead, ...rest } = state.now.choices;
    const choices = { ...rest, ...(starts[list.value] ?? { pattern: list.value }) };
    void state.replace({ choices, pick: state.now.pick });
  };
  follow(state, ({ cells, random, pattern, patternFile }) => {
    brought.text = cells ? "As drawn" : (pattern ?? "");
    brought.hidden = brought.disabled = !cells && patternFile === undefined;
    if (!brought.hidden) list.value = "brought";
    else if (random !== undefined) list.value = "random";
    else list.value = cells === "" ? "empty" : (pattern ?? "own");
  });
  return field("Start", list);
}

function ruleField(state: ModelState): HTMLElement {
  const box = textBox((rule) => void state.change({ model: undefined, rule: rule || undefined, set: undefined }));
  const labeled = field("Rule", box);
  follow(state, ({ rule, set, text }, model) => {
    const own = model ? model.board?.rule : "";
    const shown = set ? own : (rule ?? own);
    setValue(box, shown);
    labeled.hidden = shown === undefined || text !== undefined; // a rule would replace the user's own model
  });
  return labeled;
}

function symbolField(state: ModelState, label: string, key: "live" | "dead"): HTMLElement {
  const box = automaticBox((symbol) => state.change({ [key]: symbol || undefined }));
  follow(state, (choices) => setValue(box, choices[key]));
  return field(label, box);
}

/** The board or the clock, whichever the model has, and the seed if it uses chance. */
export function runSettings(state: ModelState): HTMLElement {
  const share = numberField(state, "Share of cells", "random", () => undefined);
  const edges = [option("dead", "Dead"), option("wrap", "Wrap"), option("infinite", "Infinite")];
  const symbols = div("row", symbolField(state, "Live symbol", "live"), symbolField(state, "Dead symbol", "dead"));
  const board = div(
    "group",
    el("h2", {}, "Board"),
    div("row", startField(state), share),
    symbols,
    div(
      "row",
      numberField(state, "Rows", "rows", (model) => model.board?.rows),
      numberField(state, "Columns", "cols", (model) => model.board?.cols),
    ),
    div(
      "row",
      listField(state, "Edges", "edges", edges),
      numberField(state, "Generations", "generations", (model) => model.last),
    ),
    ruleField(state),
  );
  const methods = [option("euler", "Euler"), option("rk2", "RK2"), option("rk4", "RK4")];
  const clock = div(
    "group",
    el("h2", {}, "Time"),
    div(
      "row",
      numberField(state, "From", "start", (model) => model.plain?.start),
      numberField(state, "To", "stop", (model) => model.plain?.stop),
    ),
    div(
      "row",
      numberField(state, "DT", "dt", (model) => model.plain?.dt),
      listField(state, "Method", "method", methods),
    ),
  );
  const named = el("input", { onchange: () => state.change({ named: named.checked || undefined }) });
  const workbook = div(
    "group",
    el("h2", {}, "Workbook"),
    checkbox("Names in formulas", named),
    hint("As in =Infected/duration, and not =C7/duration."),
  );
  const seed = div(
    "row",
    numberField(state, "Seed", "seed", (model) => model.seed),
    button("Next seed", () => state.change({ seed: (state.now.choices.seed ?? state.now.model?.seed ?? 0) + 1 })),
  );
  follow(state, (choices, model) => {
    // A link may open on a clock that gives no model.
    const { start, stop, dt, method, rows, cols, edges, pattern, text } = choices;
    clock.hidden = !model?.plain && (start ?? stop ?? dt ?? method) === undefined;
    const mayHaveBoard = model || text === undefined || (rows ?? cols ?? edges ?? pattern) !== undefined;
    board.hidden = !clock.hidden || !mayHaveBoard;
    symbols.hidden = choices.patternFile === undefined;
    share.hidden = choices.random === undefined;
    workbook.hidden = !model?.plain && !choices.named;
    named.checked = choices.named ?? false;
    seed.hidden = !model?.chance && choices.seed === undefined;
  });
  return div("stack", board, clock, seed, workbook);
}
