// Keeps what the program has made in step with what the user asks for.

import { Canceled, type Engine, Stopped } from "../engine";
import type { Choices } from "../jobs";
import { type Result, resultOf, same } from "../store";
import type { ModelState } from "./state";

export class Runner {
  /** The choices that the worker was last given, and the requests that it has finished for them. */
  private given: Choices | undefined;
  private framed: unknown[] | undefined;
  private charted: unknown[] | undefined;
  private restarts = 0;
  private outdated = false;
  private busy = false;

  constructor(
    private readonly state: ModelState,
    private readonly engine: Engine,
  ) {
    state.watch(["choices"], () => engine.hurry());
    const looking = ["time", "pick", "loop", "patientWith", "drawing", "pen"] as const;
    state.watch(["started", "choices", "strokes", "typing", "canceled", ...looking], (now) => {
      this.outdated = true;
      if (now.started && !this.busy) void this.catchUp();
    });
  }

  /** Redraws until nothing is outdated. Changes that come meanwhile are taken together. */
  private async catchUp(): Promise<void> {
    this.busy = true;
    while (this.outdated && !this.state.now.typing && !this.state.now.canceled) {
      this.outdated = false;
      await this.redraw().catch((error: unknown) => this.fail(error));
      // The lists come last, so that the first board does not wait for them.
      if (!this.state.now.catalog) {
        this.state.set({ catalog: (await resultOf(this.engine.run("Catalog", {}))).value?.value });
      }
    }
    const { canceled, frame, time } = this.state.now;
    if (canceled && frame?.paused && time !== frame.time) this.state.set({ time: frame.time });
    this.busy = false;
  }

  private async redraw(): Promise<void> {
    if (!(await this.load())) return;
    const [stroke, ...strokes] = this.state.now.strokes;
    if (!stroke) return this.show();
    this.state.set({ strokes });
    const asked = this.given;
    const { value: answer, error } = unlessStopped(await resultOf(this.engine.run("Draw", stroke)));
    if (!answer) this.state.set({ outcome: { error } });
    else if (this.state.now.choices === asked) this.state.choose(answer.value);
  }

  /** Reports whether the worker has a model to show. */
  private async load(): Promise<boolean> {
    const { choices, loaded, model: old } = this.state.now;
    if (choices === this.given && this.restarts === this.engine.restarts) return this.state.now.refusal === undefined;
    this.given = choices;
    this.restarts = this.engine.restarts;
    const before = loaded?.text === choices.text ? undefined : loaded;
    const { value: answer, error } = unlessStopped(await resultOf(this.engine.run("Load", { choices, before })));
    if (!answer) {
      if (!loaded) await this.loadControls(choices);
      throw error;
    }
    const model = answer.value;
    const now = this.state.now;
    const startedOver = now.choices !== choices && !now.loaded;
    if (startedOver || (model.settled && now.choices !== choices)) return false;
    this.given = model.settled ?? choices;
    const isAnother = !loaded && model.source !== old?.source;
    this.state.set({
      model,
      loaded: this.given,
      refusal: undefined,
      ...(model.settled && { choices: model.settled }),
      ...(isAnother && { frame: undefined, failure: undefined, charts: undefined, checks: undefined }),
    });
    return true;
  }

  /** Shows the model of refused choices without them, so that it has the controls to mend them with. */
  private async loadControls({ model: name, text, rule, files, saved }: Choices): Promise<void> {
    const bare = await resultOf(this.engine.run("Load", { choices: { model: name, text, rule, files, saved } }));
    const model = unlessStopped(bare).value?.value;
    // The last results stay in sight, dimmed, only if they are of the same model.
    const isAnother = !model || model.source !== this.state.now.model?.source;
    this.state.set({ model, ...(isAnother && { frame: undefined, charts: undefined, checks: undefined }) });
  }

  /** Takes the frame and the charts one slice further, so that a newer choice never waits for a whole run. */
  private async show(): Promise<void> {
    const { model, time, pick, loop, drawing, pen, patientWith } = this.state.now;
    if (patientWith) {
      this.state.set({ patientWith: undefined });
      if (patientWith === model) await this.findLoops();
    }
    const forFrame = [model, time, pick, loop, drawing, pen];
    const forCharts = [model, model?.plain && pick];
    const request = { time, pick, loop, drawing, pen };
    // Both are asked for at once, so that the worker makes the charts while the frame is drawn.
    const framing = !same(forFrame, this.framed) && resultOf(this.engine.run("Frame", request));
    const charting = !same(forCharts, this.charted) && resultOf(this.engine.run("Charts", pick));
    if (framing) {
      const { value: answer, error } = unlessStopped(await framing);
      this.framed = answer?.value.paused ? undefined : forFrame;
      this.state.set(answer ? { frame: answer.value, failure: undefined } : { failure: error, playing: false });
    }
    if (charting) {
      const { value: answer, error } = await charting;
      if (!answer) throw error;
      this.charted = answer.value.paused ? undefined : forCharts;
      this.state.set({ charts: answer.value });
    }
    this.outdated ||= !this.framed || !this.charted;
    if (!this.outdated && model?.plain && model !== this.state.now.checked) {
      const checks = unlessStopped(await resultOf(this.engine.run("Check", {}))).value?.value;
      this.state.set({ checks, checked: model });
    }
  }

  private async findLoops(): Promise<void> {
    const { error } = unlessStopped(await resultOf(this.engine.run("FindLoops", {})));
    this.framed = this.charted = undefined;
    this.state.set({ outcome: { error } });
  }

  private fail(error: unknown): void {
    const { choices, loaded } = this.state.now;
    const isPast = choices !== this.given;
    if (error instanceof Canceled) {
      if (isPast) return;
      this.state.set({ canceled: true });
    }
    if (isPast && !loaded) return;
    this.state.set({ refusal: error, failure: undefined, strokes: [], playing: false });
  }
}

function unlessStopped<Value>(result: Result<Value>): Result<Value> {
  if (result.error instanceof Stopped) throw result.error;
  return result;
}
