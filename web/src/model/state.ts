// The Model view's state, and what the user can do to it.

import { mayDiscard } from "../dialog";
import type { Catalog, Charts, Checks, Choices, Frame, Link, Model, Stroke } from "../jobs";
import { type Result, Store } from "../store";

/** Work that is lost with the page. */
type Work = Pick<Choices, "text" | "cells">;

export interface State {
  /** Set once the address has been read. */
  started: boolean;

  // What the user has asked for.
  choices: Choices;
  /** It may lie between steps, or past the end, and is kept as it is while the clock changes. */
  time: number | undefined;
  pick: string;
  /** The key of the loop that is lit. */
  loop: string;
  /** The model whose loops are wanted, though they are slow to find. */
  patientWith: Model | undefined;
  drawing: boolean;
  /** The index of the picked cell while drawing, when its name may change. */
  pen: number | undefined;
  /** Those that are not in the choices yet. */
  strokes: Stroke[];
  playing: boolean;
  editing: boolean;
  /** Set while keys come quickly, so that the model need not run for each. */
  typing: boolean;
  /** Set when a long run is to go no further. */
  canceled: boolean;
  /** Set while a dialog asks, and a control may show a choice that is not made. */
  asking: boolean;
  /** What the user has a copy of. */
  kept: Work;

  // What the program has made of it.
  catalog: Catalog | undefined;
  /** The last choices that gave a model, since the user started over. */
  loaded: Choices | undefined;
  model: Model | undefined;
  /** Why the choices give no model. */
  refusal: unknown;
  frame: Frame | undefined;
  /** Why the run does not reach the time. */
  failure: unknown;
  charts: Charts | undefined;
  checks: Checks | undefined;
  /** The model that the checks are of. */
  checked: Model | undefined;
  address: Result<string> | undefined;
  /** The notes on the last file that was opened or saved, until the choices change. */
  outcome: Result<string[]> | undefined;
  /** The command that gives the last download, until the choices change. */
  command: string | undefined;
}

/** How long typing must pause, in milliseconds, before the model runs again. */
const pause = 250;

/** Gives the first time and the length of a step. A board steps by 1 from 0. */
const clockOf = (model?: Model) => model?.plain ?? { start: 0, dt: 1 };

export function timeOf(step: number, model?: Model): number {
  const { start, dt } = clockOf(model);
  return Number((start + step * dt).toPrecision(12));
}

export function stepOf(time: number | undefined, model?: Model): number {
  const { start, dt } = clockOf(model);
  return Math.max(0, Math.min(Math.round(((time ?? start) - start) / dt), model?.last ?? 0));
}

export class ModelState extends Store<State> {
  private typingTimer = 0;

  constructor() {
    super({
      started: false,
      choices: {},
      time: undefined,
      pick: "",
      loop: "",
      patientWith: undefined,
      drawing: false,
      pen: undefined,
      strokes: [],
      playing: false,
      editing: false,
      typing: false,
      canceled: false,
      asking: false,
      kept: {},
      catalog: undefined,
      loaded: undefined,
      model: undefined,
      refusal: undefined,
      frame: undefined,
      failure: undefined,
      charts: undefined,
      checks: undefined,
      checked: undefined,
      address: undefined,
      outcome: undefined,
      command: undefined,
    });
  }

  get step(): number {
    return stepOf(this.now.time, this.now.model);
  }

  choose(choices: Choices, more: Partial<State> = {}): void {
    this.set({ choices, canceled: false, outcome: undefined, command: undefined, ...more });
  }

  /** Changes some choices. One that is undefined is taken back. */
  change(some: Choices): void {
    this.choose({ ...this.now.choices, ...some }, { typing: false });
  }

  edit(name: string, text: string): void {
    this.choose({ ...this.now.choices, model: name, text, rule: undefined }, { typing: true });
    clearTimeout(this.typingTimer);
    this.typingTimer = window.setTimeout(() => this.set({ typing: false }), pause);
  }

  /** Starts over with other choices, after asking if work would be lost. It reports whether it did. */
  async replace({ choices, time, pick = "" }: Link): Promise<boolean> {
    const lost = this.wouldLose(choices);
    if (lost) {
      this.set({ asking: true });
      const agreed = await mayDiscard(lost);
      this.set({ asking: false });
      if (!agreed) return false;
    }
    const drawing = this.now.drawing && choices.model === this.now.choices.model && !time;
    this.choose(choices, { time, pick, drawing, pen: undefined, strokes: [], playing: false, loaded: undefined });
    return true;
  }

  /** Notes that the user has a copy of some work, so that it needs no warning. */
  keep(kept: Work): void {
    this.set({ kept });
  }

  wouldLose(next: Choices): string | undefined {
    const { choices, kept } = this.now;
    const loses = (key: keyof Work) => choices[key] && ![next[key], kept[key]].includes(choices[key]);
    if (loses("text")) return "your edits to the model";
    return loses("cells") ? "the board that you drew" : undefined;
  }

  goTo(step: number, playing = false): void {
    const within = Math.min(step, this.now.model?.last ?? 0);
    const time = within > 0 ? timeOf(within, this.now.model) : undefined;
    this.set({ time, playing, canceled: false, command: undefined, ...(within > 0 && this.endOfDrawing()) });
  }

  pick(name: string): void {
    this.set({ pick: name, pen: undefined, canceled: false, command: undefined });
  }

  draw(stroke: Stroke): void {
    this.set({ strokes: [...this.now.strokes, stroke], canceled: false });
  }

  /** A drawing changes the start, so it goes back to that. */
  setDrawing(on: boolean): void {
    this.set(on ? { drawing: true, time: undefined, playing: false, canceled: false } : this.endOfDrawing());
  }

  private endOfDrawing(): Partial<State> {
    const { pen, frame, pick } = this.now;
    return { drawing: false, pen: undefined, pick: pen !== undefined && frame ? frame.pick : pick };
  }
}
