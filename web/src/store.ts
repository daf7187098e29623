// A view's one state. All that the view shows is drawn from it, by watchers.

import { Canceled } from "./engine";

export const same = (a: readonly unknown[], b: readonly unknown[] | undefined) =>
  b !== undefined && a.every((value, i) => value === b[i]);

export class Store<State extends object> {
  private readonly watchers: (() => void)[] = [];

  constructor(private state: State) {}

  get now(): Readonly<State> {
    return this.state;
  }

  /** A value is replaced, never changed in place, since watchers go by identity. */
  set(some: Partial<State>): void {
    this.state = { ...this.state, ...some };
    for (const watcher of this.watchers) watcher();
  }

  /** Calls draw now, and whenever one of these keys has a new value. It can see no others. */
  watch<Key extends keyof State>(keys: Key[], draw: (now: Pick<State, Key>) => void): void {
    let seen: unknown[] | undefined;
    const watcher = () => {
      const values = keys.map((key) => this.state[key]);
      if (same(values, seen)) return;
      seen = values;
      draw(this.state);
    };
    this.watchers.push(watcher);
    watcher();
  }
}

/** What came of a job: its value, or its error. */
export interface Result<Value> {
  value?: Value;
  error?: unknown;
}

export const resultOf = <Value>(job: Promise<Value>): Promise<Result<Value>> =>
  job.then(
    (value) => ({ value }),
    (error: unknown) => ({ error }),
  );

/**
 * Gives a function to call with the job for each new input. It clears the result, and only the newest job fills it.
 * That waits for the one that is running, so that those between are never started, and Cancel ends them all.
 */
export function latest<Value>(keep: (result?: Result<Value>) => void): (job?: () => Promise<Value>) => void {
  let newest: (() => Promise<Value>) | undefined;
  let isBusy = false;
  return async (job) => {
    newest = job;
    keep();
    while (newest && !isBusy) {
      const running = newest;
      isBusy = true;
      const result = await resultOf(running());
      isBusy = false;
      if (newest && (running === newest || result.error instanceof Canceled)) {
        newest = undefined;
        keep(result);
      }
    }
  };
}
