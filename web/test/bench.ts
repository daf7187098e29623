// Times the page by the browser's own clock, and prints each median for BenchmarkPage.

import { pageAddress, type Visit, visit } from "./visit";

function report(values: number[], unit: string): void {
  console.log(`metric ${values.sort((a, b) => a - b)[Math.floor(values.length / 2)]} ${unit}`);
}

/** Does something, and gives the milliseconds from its event until an element has changed and is painted. */
async function timeOf(v: Visit, event: string, changes: string, act: () => Promise<void>): Promise<number> {
  const timing = await v.page.evaluateHandle(
    ({ event, changes }) => ({
      result: new Promise<number>((resolve) => {
        let began = 0;
        const observer = new MutationObserver(() => {
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
        });
        const begin = ({ timeStamp }: Event) => {
          began = timeStamp;
          observer.observe(document.querySelector(changes) ?? document, { childList: true, subtree: true });
        };
        addEventListener(event, begin, { once: true, capture: true });
      }),
    }),
    { event, changes },
  );
  await act();
  return timing.evaluate(({ result }) => result);
}

async function repeat(times: number, measure: (round: number) => Promise<number>): Promise<number[]> {
  const values: number[] = [];
  for (let round = 0; round < times; round++) values.push(await measure(round));
  return values;
}

visit("from opening the file until B4 is explained", async (v) => {
  const times = await repeat(5, async () => {
    await v.page.goto("about:blank");
    await v.page.goto(pageAddress, { waitUntil: "commit" });
    return v.page.evaluate(async () => {
      while (!document.querySelector(".diagram svg")) await new Promise(requestAnimationFrame);
      return performance.now();
    });
  });
  report(times, "ms-to-ready");
});

visit("from a click on the 10x10 board until the board and its chart are redrawn", async (v) => {
  await v.open();
  await v.button("Draw").click();
  const times = await repeat(21, async (round) => {
    const cell = await v.cell(round % 10, Math.floor(round / 10));
    await v.page.waitForTimeout(300);
    return timeOf(v, "pointerup", ".charts", () => v.page.mouse.click(...cell));
  });
  report(times, "ms/edit");
});

visit("from a move of a slider until the charts of sir are redrawn", async (v) => {
  await v.open("v=1&model=sir");
  const move = () => v.slider("duration").press("ArrowRight");
  report(await repeat(21, () => timeOf(v, "input", ".charts", move)), "ms/slider");
});

visit("playing the lecture's 50x150 board, with every generation drawn", async (v) => {
  await v.open("v=1&rows=50&cols=150&random=0.4&generations=300");
  await v.list("Speed").selectOption("Fastest");
  const rates = await repeat(3, async () => {
    await v.button("Play").click();
    await v.button("Pause").waitFor();
    return v.page.evaluate(async () => {
      const generation = () => Number(document.querySelector<HTMLInputElement>(".time input")?.value);
      const [from, began] = [generation(), performance.now()];
      while (generation() < 300) await new Promise(requestAnimationFrame);
      return (300 - from) / ((performance.now() - began) / 1000);
    });
  });
  report(rates, "generations/s");
});
