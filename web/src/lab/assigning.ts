// From a roster to the exercises.

import { automaticBox, numberBox, setValue } from "../boxes";
import { button, card, div, el, field, fill, hint, option, setText, table } from "../dom";
import { dropZone, fileList, save } from "../files";
import type { RosterRequest } from "../jobs";
import { Messages } from "../messages";
import type { ModelState } from "../model/state";
import { resultOf } from "../store";
import type { LabState } from "./state";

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

function readingOptions(lab: LabState): HTMLElement {
  const read = (some: Partial<RosterRequest>) => lab.set({ reading: { ...lab.now.reading, ...some } });
  const columns = el("datalist", { id: "columns" });
  const box = (label: string, key: keyof RosterRequest) => {
    const input = automaticBox((text) => read({ [key]: text }));
    if (key !== "sheet") input.setAttribute("list", columns.id);
    lab.watch(["reading"], ({ reading }) => setValue(input, reading[key]));
    return field(label, input);
  };
  const encoding = el("select", { onchange: () => read({ encoding: encoding.value }) }, option("", "Automatic"));
  encoding.append(...Object.entries(encodings).map(([name, label]) => option(name, label)));
  const options = el(
    "details",
    {},
    el("summary", {}, "Read the roster another way"),
    div("row", box("Id column", "idColumn"), box("Name column", "nameColumn"), columns),
    div("row", box("Sheet", "sheet"), field("Encoding", encoding)),
  );
  lab.watch(["rosters", "reading", "roster"], ({ rosters, reading, roster }) => {
    options.hidden = rosters.length === 0;
    options.open ||= roster?.error !== undefined;
    encoding.value = reading.encoding;
    fill(columns, ...(roster?.value?.value.columns ?? []).map((name) => option(name)));
  });
  return options;
}

function issuing(lab: LabState, model: ModelState): HTMLElement {
  const messages = new Messages();
  const task = el("select");
  // Students have this page too, so a seed that it always offered would give them the keys.
  let seed = Math.floor(Math.random() * 1e9);
  const seedBox = numberBox("whole", (value) => {
    seed = value ?? seed;
    return value === undefined ? "Type a seed." : undefined;
  });
  setValue(seedBox, seed);

  async function assign(): Promise<void> {
    if (!seedBox.reportValidity()) return;
    const { rosters, reading } = lab.now;
    const job = lab.engine.run("Assign", { roster: reading, task: task.value, seed }, rosters.slice(-1));
    const { value: answer, error } = await resultOf(job);
    answer?.files.forEach(save);
    lab.set({ issued: { value: answer?.value, error } });
  }

  function reuse(): void {
    const { earlier } = lab.now;
    if (!earlier) return;
    task.value = earlier.task;
    seed = earlier.seed;
    setValue(seedBox, seed);
  }

  const again = button("", reuse, "link");
  lab.watch(["earlier", "assignments"], ({ earlier, assignments }) => {
    again.hidden = !earlier?.task || !assignments.includes(earlier.file);
    setText(again, `For a late student, use those of ${earlier?.file.name}`);
  });
  const element = div(
    "stack",
    div("row", field("Task", task), field("Seed", seedBox)),
    again,
    hint("With “formulas” students write a formula for each grid, and with “values” they work by hand."),
    hint("The same seed gives each student the same board again. Keep it secret, since it gives the answers too."),
    button("Download the exercises", assign, "primary"),
    messages.element,
  );
  model.watch(["catalog"], ({ catalog }) => fill(task, ...(catalog?.tasks ?? []).map((name) => option(name))));
  lab.watch(["roster", "issued"], ({ roster, issued }) => {
    element.hidden = !roster?.value;
    messages.show([issued?.error], issued?.value ? [issued.value] : []);
  });
  return element;
}

export function assigning(lab: LabState, model: ModelState): HTMLElement {
  const messages = new Messages();
  const [list, students] = [div(""), div("stack")];
  lab.watch(["rosters", "roster"], ({ rosters, roster }) => {
    const found = roster?.value?.value;
    fill(
      list,
      fileList("Roster", rosters, (rest) => lab.setRosters(rest)),
    );
    list.hidden = rosters.length === 0;
    messages.show([roster?.error], found?.notes);
    if (!found) return fill(students);
    const heading = el("h3", {}, `${found.summary} in ${rosters.at(-1)?.name}`);
    fill(students, heading, table("Students", ["id", "name"], found.students));
  });
  return card(
    "Set the exercise",
    el("h2", { className: "title" }, "1. Set the exercise"),
    el("p", {}, "Each student gets a workbook with a board of their own, and takes it through one step of Life."),
    dropZone("Drop the roster here: CSV or Excel.", "Choose a roster…", false, (files) => lab.take(files, true)),
    list,
    messages.element,
    students,
    readingOptions(lab),
    issuing(lab, model),
  );
}
