// Runs the Go program off the page's thread, one job at a time.

import "go-wasm-exec";
import type { Brought, Bytes, FromWorker, Job, Made, ToWorker } from "./protocol";

/** What web/worker/main.go may call during a job. */
export interface Host {
  files: Brought[];
  progress(label: string, done: number, total: number): void;
  deliver(name: string, bytes: Bytes): void;
}

const post = (message: FromWorker) => postMessage(message);

async function start(program: Bytes): Promise<void> {
  const go = new Go();
  const wasm = new Response(program).body?.pipeThrough(new DecompressionStream("gzip"));
  const response = new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
  void go.run((await WebAssembly.instantiateStreaming(response, go.importObject)).instance);
}

function run({ job, request, files }: Job): void {
  const delivered: Made[] = [];
  post({ kind: "started" });
  const reply = lifesheet(job, request, {
    files,
    progress: (label, done, total) => post({ kind: "progress", label, done, total }),
    deliver: (name, bytes) => delivered.push({ name, bytes }),
  });
  if (reply === undefined) throw new Error("it may have run out of memory");
  post({ kind: "reply", reply, files: delivered });
}

let turn = Promise.resolve();
self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  turn = turn
    .then(() => (data instanceof Uint8Array ? start(data) : run(data)))
    .catch((error: unknown) => post({ kind: "crash", reason: error instanceof Error ? error.message : String(error) }));
};
