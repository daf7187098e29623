// The Lab view: from a roster to exercises, and from hand-ins to marks.

import { button, card, div, el, fill, hint, setText, table } from "../dom";
import type { Engine } from "../engine";
import { dropZone, fileList, save } from "../files";
import type { Marks } from "../jobs";
import { Messages } from "../messages";
import type { ModelState } from "../model/state";
import type { Made } from "../protocol";
import type { View } from "../view";
import { assigning } from "./assigning";
import { LabState } from "./state";

function marking(lab: LabState): HTMLElement {
  const messages = new Messages();
  const [lists, next] = [div("stack"), hint()];
  const again = button("Mark again", () => lab.retry());
  lab.watch(["assignments", "handIns"], ({ assignments, handIns }) => {
    fill(
      lists,
      fileList("Assignment", assignments, (rest) => lab.set({ assignments: rest })),
      fileList("Hand-in", handIns, (rest) => lab.set({ handIns: rest })),
    );
    const lacking = assignments.length === 0 ? "the exercises' zip, or its assignment.json" : "the hand-ins";
    setText(next, assignments.length > 0 === handIns.length > 0 ? "" : `Now add ${lacking}.`);
  });
  lab.watch(["marks", "unsorted"], ({ marks, unsorted }) => {
    messages.show([unsorted?.error, marks?.error]);
    again.hidden = marks?.error === undefined && !unsorted;
  });
  const prompt = "Drop the exercises' zip and the hand-ins: files, folders or zips. Late ones can be added.";
  return card(
    "Mark the hand-ins",
    el("h2", { className: "title" }, "2. Mark the hand-ins"),
    el("p", {}, "A workbook is known by what is inside it, whatever it is called. No file leaves this computer."),
    dropZone(prompt, "Add files…", true, (files) => lab.take(files)),
    lists,
    next,
    messages.element,
    div("buttons", again),
  );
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

function results(lab: LabState): HTMLElement {
  const element = card("The marks");
  lab.watch(["marks"], ({ marks }) => {
    element.hidden = !marks?.value;
    if (!marks?.value) return;
    const { value, files } = marks.value;
    const download = (file: Made) => {
      save(file);
      lab.set({ areSaved: true });
    };
    const buttons = files.map((file, i) => button(`Download ${file.name}`, () => download(file), i ? "" : "primary"));
    const heading = el("h2", { className: "title", tabIndex: -1 }, "The marks");
    fill(element, heading, el("p", {}, value.summary), div("buttons", ...buttons), marksTable(value));
    if (value.mistakes.length > 0) {
      const mistakes = value.mistakes.map((text) => el("li", {}, text));
      element.append(el("h3", {}, "What the class got wrong"), el("ul", {}, ...mistakes));
    }
    heading.focus();
  });
  return element;
}

export function labView(model: ModelState, engine: Engine): View {
  const lab = new LabState(engine);
  window.addEventListener("beforeunload", (event) => {
    if (lab.now.handIns.length > 0 && !lab.now.areSaved) event.preventDefault();
  });
  return {
    name: "Lab",
    element: div("lab", div("pair", assigning(lab, model), marking(lab)), results(lab)),
    drop: (files) => lab.take(files),
  };
}
