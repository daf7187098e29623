// The Lab view's state: the files that have been brought, and what the program has made of them.

import type { Answer, Engine } from "../engine";
import { isSameFile } from "../files";
import type { Marks, Roster, RosterRequest } from "../jobs";
import type { Brought } from "../protocol";
import { latest, type Result, resultOf, Store } from "../store";

interface State {
  rosters: Brought[];
  reading: RosterRequest;
  assignments: Brought[];
  handIns: Brought[];
  /** How often marking has been asked for again. */
  retries: number;

  /** Why the last files could not be taken. */
  dropError: unknown;
  /** What the newest roster holds. */
  roster: Result<Answer<Roster>> | undefined;
  /** The note on its exercises, once they are downloaded. */
  issued: Result<string> | undefined;
  marks: Result<Answer<Marks>> | undefined;
}

const automatic: RosterRequest = { idColumn: "", nameColumn: "", sheet: "", encoding: "" };

/** A file that is brought again takes the place of its twin, at the end. */
const add = (held: Brought[], more: Brought[]) =>
  more.length === 0 ? held : [...held.filter((old) => !more.some((file) => isSameFile(old, file))), ...more];

export class LabState extends Store<State> {
  constructor(readonly engine: Engine) {
    super({
      rosters: [],
      reading: automatic,
      assignments: [],
      handIns: [],
      retries: 0,
      dropError: undefined,
      roster: undefined,
      issued: undefined,
      marks: undefined,
    });
    const read = latest<Answer<Roster>>((roster) => this.set({ roster, issued: undefined }));
    this.watch(["rosters", "reading"], ({ rosters, reading }) => {
      read(rosters.length > 0 ? engine.run("Roster", reading, rosters.slice(-1)) : undefined);
    });
    const mark = latest<Answer<Marks>>((marks) => this.set({ marks }));
    this.watch(["assignments", "handIns", "retries"], ({ assignments, handIns }) => {
      const request = { assignmentFiles: assignments.length };
      const isReady = assignments.length > 0 && handIns.length > 0;
      mark(isReady ? engine.run("Grade", request, [...assignments, ...handIns]) : undefined);
    });
  }

  /** Adds each file to the list that its content belongs in. Only if that is unclear does asRoster decide. */
  async take(files: Brought[], asRoster = false): Promise<void> {
    const { value: kinds, error } = await resultOf(this.engine.run("Sort", asRoster, files));
    const of = (kind: string) => files.filter((_, i) => kinds?.value[i] === kind);
    const { rosters, assignments, handIns } = this.now;
    this.set({
      dropError: error,
      assignments: add(assignments, of("assignment")),
      handIns: add(handIns, of("hand-in")),
    });
    if (of("roster").length > 0) this.setRosters(add(rosters, of("roster")));
  }

  setRosters(rosters: Brought[]): void {
    const isSame = rosters.at(-1) === this.now.rosters.at(-1);
    this.set({ rosters, reading: isSame ? this.now.reading : automatic });
  }
}
