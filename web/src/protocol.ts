// What passes between the page and its worker. Files pass as bytes: in WebKit,
// the worker of a page that was opened from a disk cannot read a Blob.

import type { Jobs } from "./jobs";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A user's file. Its name includes the folders that were dropped with it. */
export interface Brought {
  name: string;
  size: number;
  /** It has none if it is too large, or could not be read. */
  bytes?: Bytes;
}

/** A file that a job has made for the user. */
export interface Made {
  name: string;
  bytes: Bytes;
}

export interface Job {
  job: keyof Jobs;
  request: string;
  files: Brought[];
}

/** The first message to a worker is the program, in gzip. Each later one is a job. */
export type ToWorker = Bytes | Job;

export type FromWorker =
  | { kind: "progress"; label: string; done: number; total: number }
  | { kind: "started" }
  | { kind: "reply"; reply: string; files: Made[] }
  | { kind: "crash"; reason: string };
