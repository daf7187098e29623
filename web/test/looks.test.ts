import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { inRepository, type Visit, visit } from "./visit";

const windows = { phone: [390, 844], laptop: [1366, 768], projector: [1920, 1080] } as const;

/** Gives what axe finds, of any impact. */
async function violations(v: Visit): Promise<string[]> {
  await v.page.evaluate(axe.source);
  const results: axe.AxeResults = await v.page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return results.violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 120)).join(" ")}`);
}

for (const [size, [width, height]] of Object.entries(windows)) {
  visit(
    `every view fits a ${size}, and axe finds nothing in it`,
    async (v) => {
      const check = async (view: string, text: string) => {
        await v.sees(text);
        await v.page.evaluate(() => scrollTo(0, 0));
        const dir = process.env.SCREENSHOTS;
        if (dir) await v.page.screenshot({ path: join(dir, `${size}-${view}.png`), fullPage: true });
        const found = await violations(v);
        if (await v.page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push("too wide");
        v.complaints.push(...found.map((text) => `${view}: ${text}`));
      };
      await v.open();
      await check("life", "population");
      await v.button("Edit the text").click();
      await v.page.keyboard.type("\n\nmistake\n");
      await v.page.getByText("More formats").click();
      await check("editor", "Go to line 3");
      await v.open("v=1&rows=50&cols=150&random=0.4");
      await check("lecture", "population");
      await v.list("Model").selectOption("generations");
      await v.button("Draw").click();
      await check("generations", "STATES");
      await v.list("Model").selectOption("sir");
      await v.slider("duration").press("End");
      await v.slider("Time").fill("60");
      await check("plain", "first run");
      await v.page.getByLabel("Name of the run").fill("Long illness");
      await v.button("Keep this run").click();
      await v.holds(v.slider("duration"), "5");
      await v.slider("contacts").fill("4");
      await check("scenarios", "Infected, by scenario");
      await v.button("Remove Long illness").click();
      await v.misses("by scenario");
      await v.choose("Add data…", v.write("counts.csv", "day,Infected\n5,27\n10,70\n15,140\n20,190\n30,75\n"));
      for (const name of ["contacts", "infectivity"]) await v.page.getByRole("checkbox", { name }).check();
      await v.button("Fit").click();
      await check("fit", "cannot tell contacts and infectivity apart");
      await v.button("Remove counts.csv").click();
      await v.button("Reset").click();
      await v.slider("duration").press("End");
      v.shell("lifesheet run --model sir --set duration=30 --dt 2 -o run.csv");
      await v.button("Compare").click();
      await v.choose("Choose files…", `${v.dir}/run.csv`);
      await check("curves", "Cause:");
      await v.button("Lab").click();
      await v.choose("Choose a roster…", inRepository("examples/roster.csv"));
      v.shell(`lifesheet assign "${inRepository("examples/roster.csv")}" -o lab`);
      await v.choose("Add files…", `${v.dir}/lab/assignment.json`);
      await v.choose("Add files…", `${v.dir}/lab/keys/s01.xlsx`, `${v.dir}/lab/students/s02.xlsx`);
      await check("lab", "Download marks.csv");
      await v.button("Model").click();
      await v.list("Model").selectOption("life");
      await v.button("Compare").click();
      await v.button("Try an example").click();
      await check("compare", "Cause:");
    },
    { viewport: { width, height } },
  );
}

visit("axe would find a fault", async (v) => {
  await v.open();
  await v.button("Step").evaluate((button) => button.replaceChildren());
  assert.match((await violations(v)).join(), /button-name/);
});
