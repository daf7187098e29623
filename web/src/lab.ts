// The Lab view: from a roster to exercises, and from hand-ins to marks.

import { button, card, div, el, field, fill, hint, option, table } from "./dom";
import type { Engine } from "./engine";
import { acceptDrops, DropZone, save } from "./files";
import type { Marks } from "./jobs";
import { Messages } from "./messages";
import type { ModelState } from "./model/state";
import type { View } from "./view";

const encodings = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  macintosh: "Western European, from a Mac",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
};

function assigning(state: ModelState, engine: Engine) {
  const [ofRoster, ofDownload] = [new Messages(), new Messages()];
  const zone = new DropZone("Drop the roster here: CSV or Excel.", "Choose a roster…", false, () => {
    idColumn.value = nameColumn.value = sheet.value = encoding.value = "";
    fill(columns);
    void check();
  });
  const columns = el("datalist", { id: "columns" });
  const textBox = () => el("input", { type: "text", placeholder: "Automatic", onchange: () => void check() });
  const [idColumn, nameColumn, sheet] = [textBox(), textBox(), textBox()];
  for (const box of [idColumn, nameColumn]) box.setAttribute("list", columns.id);
  const encoding = el("select", { onchange: () => void check() }, option("", "Automatic"));
  encoding.append(...Object.entries(encodings).map(([name, label]) => option(name, label)));
  const overrules = el(
    "details",
    {},
    el("summary", {}, "Read the roster another way"),
    div("row", field("Id column", idColumn), field("Name column", nameColumn), columns),
    div("row", field("Sheet", sheet), field("Encoding", encoding)),
  );
  const students = div("stack");
  const task = el("select");
  // Students have this page too, so a seed that it always offered would give them the keys.
  const seed = el("input", { type: "number", required: true, value: `${Math.floor(Math.random() * 1e9)}` });
  const finish = div(
    "stack",
    div("row", field("Task", task), field("Seed", seed)),
    hint("With “formulas” students write a formula for each grid, and with “values” they work by hand."),
    hint("The same seed gives each student the same board again. Keep it secret, since it gives the answers too."),
    button("Download the exercises", () => void assign(), "primary"),
    ofDownload.element,
  );
  overrules.hidden = finish.hidden = true;
  const roster = () => ({
    idColumn: idColumn.value,
    nameColumn: nameColumn.value,
    sheet: sheet.value,
    encoding: encoding.value,
  });

  async function check(): Promise<void> {
    fill(students);
    ofDownload.show();
    overrules.hidden = false;
    finish.hidden = true;
    const job = engine.run("Roster", roster(), zone.files);
    job.catch(() => {
      overrules.open = true;
    });
    await ofRoster.latest(job, ({ value }) => {
      finish.hidden = false;
      fill(students, el("h3", {}, value.summary), table("Students", ["id", "name"], value.students));
      fill(columns, ...value.columns.map((name) => option(name)));
      return value.notes;
    });
  }

  async function assign(): Promise<void> {
    if (!seed.reportValidity()) return;
    await ofDownload.attempt(async () => {
      const request = { roster: roster(), task: task.value, seed: seed.valueAsNumber };
      const { value, files } = await engine.run("Assign", request, zone.files);
      files.forEach(save);
      return [value];
    });
  }

  state.on("catalog", () => fill(task, ...(state.catalog?.tasks ?? []).map((name) => option(name))));
  const element = card(
    "Set the exercise",
    el("h2", { className: "title" }, "1. Set the exercise"),
    el("p", {}, "Each student gets a workbook with a board of their own, and takes it through one step of Life."),
    zone.element,
    ofRoster.element,
    students,
    overrules,
    finish,
  );
  return { element, zone };
}

function marksTable({ header, rows }: Marks): HTMLElement {
  const whole = table(
    "Marks",
    header,
    rows.map((row) => row.fields),
  );
  whole.classList.add("marks");
  for (const [i, row] of whole.querySelectorAll("tbody tr").entries()) {
    row.classList.toggle("attention", rows[i]?.attention === true);
  }
  return whole;
}

function grading(engine: Engine) {
  const messages = new Messages();
  const results = card("The marks");
  const changed = () => void grade();
  const assignment = new DropZone(
    "Drop the exercises' zip, or its assignment.json.",
    "Choose the assignment…",
    false,
    changed,
  );
  const handIns = new DropZone("Drop all the hand-ins: files, a folder or a zip.", "Choose hand-ins…", true, changed);
  results.hidden = true;

  async function grade(): Promise<void> {
    results.hidden = true;
    if (assignment.files.length === 0 || handIns.files.length === 0) return messages.show();
    const request = { assignmentFiles: assignment.files.length };
    const job = engine.run("Grade", request, [...assignment.files, ...handIns.files]);
    await messages.latest(job, ({ value, files }) => {
      const buttons = files.map((file, i) => button(`Download ${file.name}`, () => save(file), i ? "" : "primary"));
      const heading = el("h2", { className: "title", tabIndex: -1 }, "The marks");
      fill(results, heading, el("p", {}, value.summary), div("buttons", ...buttons), marksTable(value));
      if (value.mistakes.length > 0)
        results.append(
          el("h3", {}, "What the class got wrong"),
          el("ul", {}, ...value.mistakes.map((text) => el("li", {}, text))),
        );
      results.hidden = false;
      heading.focus();
      return [];
    });
  }

  const element = card(
    "Mark the hand-ins",
    el("h2", { className: "title" }, "2. Mark the hand-ins"),
    el("p", {}, "A workbook is known by what is inside it, whatever it is called. No file leaves this computer."),
    assignment.element,
    handIns.element,
    messages.element,
  );
  acceptDrops(element, (files) => (assignment.files.length > 0 ? handIns : assignment).take(files));
  return { element, results, assignment, handIns };
}

export function labView(state: ModelState, engine: Engine): View {
  const [set, mark] = [assigning(state, engine), grading(engine)];
  return {
    name: "Lab",
    element: div("lab", div("pair", set.element, mark.element), mark.results),
    drop: (files) => (mark.assignment.files.length > 0 ? mark.handIns : set.zone).take(files),
  };
}
