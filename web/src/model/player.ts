// Play, step, scrub and go to a time.

import { numberBox, setValue } from "../boxes";
import { button, div, el, option, setText } from "../dom";
import { type ModelState, stepOf, timeOf } from "./state";

/** Generations in a second. A plain model goes through a fortieth of its run for each. */
const speeds = { Slow: 1, Medium: 5, Fast: 30, Fastest: 1000 };

/** While the state is playing, this takes a step whenever the last has been drawn and the next is due. */
function keepPlaying(state: ModelState, speed: () => number): void {
  let timer = 0;
  let due = 0;
  state.watch(["playing", "frame", "model"], ({ playing, frame, model }) => {
    clearTimeout(timer);
    if (!playing || !model || frame?.step !== state.step) return;
    if (frame.step >= model.last) return state.set({ playing: false });
    const pace = speed() * (model.plain ? Math.max(1, model.last / 40) : 1);
    const stride = model.plain ? Math.ceil(pace / 30) : 1; // a board skips no generation
    const advance = () => {
      due = Math.max(due, performance.now() - 50) + (1000 * stride) / pace;
      state.goTo(frame.step + stride, true);
    };
    if (due <= performance.now()) advance();
    else timer = window.setTimeout(advance, due - performance.now());
  });
}

export function player(state: ModelState, tools: HTMLElement): HTMLElement {
  const choices = Object.entries(speeds).map(([name, n]) => option(`${n}`, name));
  const speed = el("select", { ariaLabel: "Speed" }, ...choices);
  speed.value = `${speeds.Medium}`;
  keepPlaying(state, () => Number(speed.value));
  const toggle = () => state.goTo(state.step === state.now.model?.last ? 0 : state.step, !state.now.playing);
  const play = button("Play", toggle, "primary play");
  const back = button("Back", () => state.goTo(state.step - 1));
  const step = button("Step", () => state.goTo(state.step + 1));
  const scrubber = el("input", { type: "range", min: "0", oninput: () => state.goTo(scrubber.valueAsNumber) });
  const unit = el("span");
  const box = numberBox("any", (time) => {
    const { model } = state.now;
    const [first, last] = [timeOf(0, model), timeOf(model?.last ?? 0, model)];
    if (time !== undefined && (time < first || time > last)) return `The run goes from ${first} to ${last}.`;
    state.goTo(stepOf(time, model));
    setValue(box, timeOf(state.step, model));
    return undefined;
  });

  state.watch(["playing"], ({ playing }) => {
    setText(play, playing ? "Pause" : "Play");
    play.classList.toggle("playing", playing);
  });
  state.watch(["model", "time"], ({ model, time }) => {
    const step = stepOf(time, model);
    scrubber.max = `${model?.last ?? 0}`;
    scrubber.value = `${step}`;
    scrubber.ariaLabel = model?.plain ? "Time" : "Generation";
    scrubber.ariaValueText = `${timeOf(step, model)}`;
    setText(unit, scrubber.ariaLabel);
    setValue(box, timeOf(step, model));
    tools.hidden = !model?.board;
  });
  const time = el("label", { className: "time" }, unit, box);
  return div("player", div("scrub", scrubber, time), play, back, step, speed, tools);
}
