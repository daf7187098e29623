// Keeps the Model view in the page's address, and opens a link.

import type { Engine } from "../engine";
import { resultOf } from "../store";
import type { ModelState } from "./state";

/** Safari refuses a page that rewrites its address more often than every so many milliseconds. */
const interval = 350;

/** Gives a link to what is on screen, and puts it in the address too. */
export async function writeAddress(state: ModelState, engine: Engine): Promise<string | undefined> {
  const { choices, time, pick } = state.now;
  const address = await resultOf(engine.run("Address", { choices, time, pick }).then(({ value }) => value));
  const link = `${location.href.split("#")[0]}#${address.value ?? ""}`;
  state.set({ address });
  try {
    history.replaceState(null, "", link);
  } catch {
    // Some frames may not change their address.
  }
  return address.value && link;
}

export async function followAddress(state: ModelState, engine: Engine): Promise<void> {
  async function read(): Promise<void> {
    const { value: link, error } = await resultOf(engine.run("ReadAddress", location.hash.slice(1)));
    if (!link) state.set({ outcome: { error } });
    else if (!(await state.replace(link.value))) await writeAddress(state, engine);
  }
  window.onhashchange = read;
  window.onbeforeunload = (event) => {
    if (state.wouldLose({})) event.preventDefault();
  };
  await read();
  state.set({ started: true });
  let timer = 0;
  state.watch(["choices", "time", "pick", "outcome"], ({ outcome }) => {
    clearTimeout(timer);
    // A link that could not be read stays in the address, where it can be mended.
    if (!outcome?.error || state.now.address) timer = window.setTimeout(() => writeAddress(state, engine), interval);
  });
}
