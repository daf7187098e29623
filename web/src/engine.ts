// The page's end of a worker: it sends jobs, shows their progress, and cancels them.

import { button, div, el } from "./dom";
import type { Failure, Jobs } from "./jobs";
import type { Brought, Bytes, FromWorker, Job, Made, ToWorker } from "./protocol";

/** A job that the program has refused. */
export class Refusal extends Error {
  readonly line: number | undefined;
  constructor(failure: Failure) {
    super(failure.message);
    this.line = failure.line;
  }
}

/** A job that was lost with its worker, and so was the model loaded there. */
export class Stopped extends Error {}

/** One that was stopped on purpose. */
export class Canceled extends Stopped {}

export interface Answer<Value> {
  value: Value;
  files: Made[];
}

interface Waiting {
  job: Job;
  resolve(reply: Answer<string>): void;
  reject(error: Stopped): void;
}

/** A job that is quicker than this, in milliseconds, shows no progress. */
const quietTime = 400;

/** One whose result is no longer wanted gets this long to end, since a new worker takes time to start. */
const graceTime = 2000;

let program: Bytes | undefined;

/** Five digits stand for four bytes, and a shorter last group for fewer. web/build.go writes ~ for <. */
function fromAscii85(text: string): Bytes {
  const digits = new TextEncoder().encode(`${text.replaceAll("~", "<")}uuuu`);
  const groups = Math.ceil(text.length / 5);
  const bytes = new DataView(new ArrayBuffer(4 * groups));
  for (let group = 0; group < groups; group++) {
    let value = 0;
    for (let i = 5 * group; i < 5 * group + 5; i++) value = 85 * value + (digits[i] ?? 0) - 33;
    bytes.setUint32(4 * group, value);
  }
  return new Uint8Array(bytes.buffer.slice(0, text.length - groups));
}

function startWorker(): Worker {
  const holder = document.getElementById("program");
  program ??= fromAscii85(holder?.textContent ?? "");
  holder?.remove();
  const worker = new Worker(URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" })));
  worker.postMessage(program satisfies ToWorker);
  return worker;
}

export class Engine {
  private worker: Worker | undefined;
  private readonly waiting: Waiting[] = [];
  /** Counts the workers that have ended, each with all that was loaded in it. */
  restarts = 0;
  private timer = 0;
  private startedAt: number | undefined;
  private readonly label = el("span");
  private readonly bar = el("progress", { ariaLabel: "Progress" });
  readonly progress = div(
    "progress",
    this.label,
    this.bar,
    button("Cancel", () => this.cancel()),
  );

  constructor() {
    this.progress.hidden = true;
  }

  async run<J extends keyof Jobs>(
    job: J,
    request: Jobs[J]["request"],
    files: Brought[] = [],
  ): Promise<Answer<Jobs[J]["value"]>> {
    const answer = await new Promise<Answer<string>>((resolve, reject) =>
      this.send({ job: { job, request: JSON.stringify(request), files }, resolve, reject }),
    );
    // Go writes an empty list as null, and leaves out every other empty value.
    const reply: { value: Jobs[J]["value"]; failure?: Failure } = JSON.parse(answer.value, (_, value) => value ?? []);
    if (reply.failure) throw new Refusal(reply.failure);
    return { value: reply.value, files: answer.files };
  }

  cancel(): void {
    this.stop(new Canceled("the work was canceled"));
  }

  /** Cancels the present job, unless it ends soon. */
  hurry(): void {
    if (this.startedAt === undefined) return;
    const present = this.waiting[0];
    setTimeout(() => this.waiting[0] === present && this.cancel(), this.startedAt + graceTime - performance.now());
  }

  private send(waiting: Waiting): void {
    this.waiting.push(waiting);
    this.worker ??= startWorker();
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    this.worker.onerror = (event) => this.receive({ kind: "crash", reason: event.message });
    this.worker.postMessage(waiting.job satisfies ToWorker);
  }

  /** Ends the worker, since a busy one hears no message. The jobs behind the present one go to another. */
  private stop(reason: Stopped): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = undefined;
    this.restarts++;
    this.finish();
    this.waiting.shift()?.reject(reason);
    for (const waiting of this.waiting.splice(0)) this.send(waiting);
  }

  private receive(message: FromWorker): void {
    switch (message.kind) {
      case "started":
        this.startedAt = performance.now();
        this.label.textContent = "Working…";
        this.bar.removeAttribute("value");
        this.timer = window.setTimeout(() => {
          this.progress.hidden = false;
        }, quietTime);
        break;
      case "progress":
        this.label.textContent = `${message.label}: ${message.done.toLocaleString("en")} of ${message.total.toLocaleString("en")}`;
        this.bar.value = message.done / Math.max(message.total, 1);
        break;
      case "reply":
        this.finish();
        this.waiting.shift()?.resolve({ value: message.reply, files: message.files });
        break;
      case "crash":
        this.stop(new Stopped(`lifesheet could not finish this: ${message.reason}`));
    }
  }

  private finish(): void {
    clearTimeout(this.timer);
    this.startedAt = undefined;
    this.progress.hidden = true;
  }
}
