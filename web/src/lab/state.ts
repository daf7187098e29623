// The Lab view's state: the files that have been brought, and what the program has made of them.

import type { Answer, Engine } from "../engine";
import type { Assignment, Marks, Roster, RosterRequest, Sorted } from "../jobs";
import type { Brought } from "../protocol";
import { latest, type Result, resultOf, Store } from "../store";

interface State {
  rosters: Brought[];
  reading: RosterRequest;
  assignments: Brought[];
  handIns: Brought[];
  /** How often marking has been asked for again. */
  retries: number;
  /** Whether the present marks have been downloaded. */
  areSaved: boolean;

  /** Files that could not be sorted, as after Cancel, and why. */
  unsorted: { files: Brought[]; error: unknown } | undefined;
  /** Of the assignment that came last. */
  earlier: (Assignment & { file: Brought }) | undefined;
  /** What the newest roster holds. */
  roster: Result<Answer<Roster>> | undefined;
  /** The note on its exercises, once they are downloaded. */
  issued: Result<string> | undefined;
  marks: Result<Answer<Marks>> | undefined;
}

const automatic: RosterRequest = { idColumn: "", nameColumn: "", sheet: "", encoding: "" };

/** Gives a file's name without its folders, or the number that tells it from a namesake. */
const plainName = ({ name }: Brought) => name.replace(/.*\//, "").replace(/ \(\d+\)(?=\.[^.]*$)/, "");

const areTwins = (a: Brought, b: Brought) =>
  plainName(a) === plainName(b) && a.size === b.size && a.bytes?.every((byte, i) => byte === b.bytes?.[i]);

/** A file that is brought again takes the place of its twin. A namesake is numbered, so that the marks can tell which is meant. */
function add(held: Brought[], more: Brought[]): Brought[] {
  if (more.length === 0) return held;
  const all = held.filter((old) => !more.some((file) => areTwins(old, file)));
  for (const file of more) {
    let name = file.name;
    for (let n = 2; all.some((other) => other.name === name); n++)
      name = file.name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
    all.push({ ...file, name });
  }
  return all;
}

export class LabState extends Store<State> {
  constructor(readonly engine: Engine) {
    super({
      rosters: [],
      reading: automatic,
      assignments: [],
      handIns: [],
      retries: 0,
      areSaved: false,
      unsorted: undefined,
      earlier: undefined,
      roster: undefined,
      issued: undefined,
      marks: undefined,
    });
    const read = latest<Answer<Roster>>((roster) => this.set({ roster, issued: undefined }));
    this.watch(["rosters", "reading"], ({ rosters, reading }) => {
      read(rosters.length > 0 ? () => engine.run("Roster", reading, rosters.slice(-1)) : undefined);
    });
    const mark = latest<Answer<Marks>>((marks) => this.set({ marks, areSaved: false }));
    this.watch(["assignments", "handIns", "retries"], ({ assignments, handIns }) => {
      const request = { assignmentFiles: assignments.length };
      const isReady = assignments.length > 0 && handIns.length > 0;
      mark(isReady ? () => engine.run("Grade", request, [...assignments, ...handIns]) : undefined);
    });
  }

  /** Adds each file to the list that its content belongs in. Only if that is unclear does asRoster decide. */
  async take(files: Brought[], asRoster = false): Promise<void> {
    const { value: answer, error } = await resultOf(this.engine.run("Sort", asRoster, files));
    if (!answer) return this.set({ unsorted: { files: [...(this.now.unsorted?.files ?? []), ...files], error } });
    const those = (key: keyof Sorted) => files.filter((_, i) => answer.value[i]?.[key]);
    const assignments = add(this.now.assignments, those("assignment"));
    const [last, file] = [answer.value.findLast((sorted) => sorted.assignment)?.assignment, assignments.at(-1)];
    this.set({
      assignments,
      handIns: add(this.now.handIns, those("isHandIn")),
      ...(last && file && { earlier: { ...last, file } }),
    });
    if (those("isRoster").length > 0) this.setRosters(add(this.now.rosters, those("isRoster")));
  }

  /** Takes up whatever was canceled or has failed. */
  retry(): void {
    const { unsorted, retries, marks } = this.now;
    this.set({ unsorted: undefined, retries: marks?.error ? retries + 1 : retries });
    if (unsorted) void this.take(unsorted.files);
  }

  setRosters(rosters: Brought[]): void {
    const isSame = rosters.at(-1) === this.now.rosters.at(-1);
    this.set({ rosters, reading: isSame ? this.now.reading : automatic });
  }
}
