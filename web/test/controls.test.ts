// What is on screen belongs to the present choices, and each control does what it says.

import assert from "node:assert/strict";
import { tank, type Visit, visit } from "./visit";

const complaint = (v: Visit, name: string) => v.box(name).evaluate((box: HTMLInputElement) => box.validationMessage);

visit("a run that fails dims its last results, and shows none of another model's", async (v) => {
  await v.open("v=1&model=sir");
  await v.enter("duration, as a number", "0");
  await v.sees("Error:");
  await v.page.locator("[inert] .diagram").waitFor();
  await v.page.locator("[inert] .sentence").waitFor();
  await v.button("Reset").click();
  await v.page.locator("[inert]").first().waitFor({ state: "detached" });
  await v.drop(v.page.locator("header"), v.write("tank.toml", tank.replace("delay = 4", "delay = 0")));
  await v.sees("drain fails at time 0");
  await v.misses("Susceptible");
});

visit("the matching command is of the present choices", async (v) => {
  await v.open();
  await v.download("An animation (GIF)");
  await v.sees("lifesheet run -o life.gif");
  await v.download("The model's own file");
  await v.misses("life.gif");
  await v.download("An animation (GIF)");
  await v.enter("Rows", "12");
  await v.sees("lifesheet export --rows 12 -o life.xlsx");
});

visit("a change of DT keeps the time, and a fraction is read as one", async (v) => {
  await v.open("v=1&model=sir");
  await v.enter("Time", "10");
  await v.sees("at time 10");
  await v.enter("DT", "1/2");
  await v.sees("--dt 0.5 ");
  await v.button("Back").click();
  await v.sees("at time 9.5");
  await v.enter("DT", "1o");
  assert.match(await complaint(v, "DT"), /Type a number/);
  await v.enter("Time", "1000");
  assert.match(await complaint(v, "Time"), /The run goes from 0 to/);
});

visit("a rule, a constant and a seed may be given in any form", async (v) => {
  await v.open("v=1&rule=B36/S23&random=0.4");
  await v.enter("Rule", "B3/S23");
  await v.holds(v.list("Model"), "life");
  await v.enter("Seed", "99999999999999999999");
  assert.match(await complaint(v, "Seed"), /at most 15 digits/);
  await v.open("v=1&set=BIRTH_NUMBER=2");
  await v.slider("BIRTH#").press("ArrowLeft");
  await v.sees("export --set BIRTH_NUMBER=1 -o");
});

visit("a generation and a cell can be typed, and a link keeps them", async (v) => {
  await v.open();
  await v.enter("Generation", "7");
  await v.enter("Cell", "k4");
  assert.equal(await complaint(v, "Cell"), "Type a cell from A1 to J10.");
  await v.enter("Cell", "c5");
  await v.page.waitForURL(/#v=2&time=7&pick=C5$/);
  await v.reload();
  await v.sees("Cell C5, generation 7");
});

visit("a picked variable is charted", async (v) => {
  await v.open("v=1&model=sir");
  await v.list("Variable").selectOption("duration");
  await v.page
    .locator(".chart:first-child")
    .getByRole("img", { name: /^duration, against/ })
    .waitFor();
  await v.page.locator('.diagram [data-variable="recovery"]').first().click();
  await v.page
    .locator(".chart:first-child")
    .getByRole("img", { name: /recovery/ })
    .waitFor();
});

visit("the slider of Ising's temperature covers the change of phase finely", async (v) => {
  await v.open("v=1&model=ising");
  const range = await v.slider("TEMPERATURE").evaluate(({ min, max, step }: HTMLInputElement) => [min, max, step]);
  assert.deepEqual(range, ["0.05", "5", "0.01"]);
});

visit(
  "on a phone the pinned chart hides no focused control",
  async (v) => {
    await v.open("v=1&model=sir");
    await v.page.locator("polyline.curve").first().waitFor();
    await v.page.locator(".command").focus();
    await v.list("Method").focus();
    for (let presses = 0; presses < 12; presses++) {
      await v.page.keyboard.press("Shift+Tab");
      const hidden = await v.page.evaluate(() => {
        const control = document.activeElement ?? document.body;
        const { x, y, width, height } = control.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) !== control && control.outerHTML;
      });
      assert.equal(hidden, false);
    }
  },
  { viewport: { width: 390, height: 600 } },
);
