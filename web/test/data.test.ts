import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inRepository, type Visit, visit } from "./visit";

const example = (v: Visit, name: string) => v.write(name, readFileSync(inRepository(`examples/${name}`)));

visit("a model is fitted to the data that is dropped with it", async (v) => {
  await v.open();
  await v.drop(v.page.locator("main"), example(v, "flu.csv"), example(v, "flu.toml"));
  await v.sees("observed");
  await v.button("Fit").click();
  await v.sees("The sum of squares over 14 observations is 190947.");
  await v.page.getByRole("checkbox", { name: "beta" }).check();
  await v.page.getByRole("checkbox", { name: "duration" }).check();
  await v.page.getByLabel("The most of duration").fill("2");
  await v.button("Fit").click();
  await v.sees("duration sits on its bound, 2,");
  await v.page.getByLabel("The most of duration").fill("");
  await v.button("Fit").click();
  await v.sees("1.683 to 1.792");
  assert.match(await v.box("beta, as a number").inputValue(), /^1\.73757/);
  await v.downloadsLikeTheCommand("Download workbook");

  await v.page.waitForURL(/v=4.*set=beta=1\.7/);
  await v.reload();
  const book = await v.download("Download workbook");
  await v.button("Remove flu.csv").click();
  await v.misses("Fit to the data");
  await v.choose("Open a file…", v.write("fitted.xlsx", book.bytes));
  await v.button("Fit").click();
  await v.sees("is 3857.73.");
});

visit("a missing file is asked for, and a long fit can be canceled", async (v) => {
  const model = `format = 2
time = { stop = 4, dt = 0.00001 }
constants.k = 1
stocks.Pond = 0
flows.rain = { to = "Pond", equation = "k * TIME", graph = { file = "rain.csv", x = "day", y = "mm" } }`;
  await v.open();
  await v.choose("Open a file…", v.write("pond.toml", model));
  await v.sees("the file rain.csv is missing");
  await v.choose("Open a file…", v.write("rain.csv", "day,mm\n0,1\n9,7\n"));
  await v.choose("Add data…", v.write("seen.csv", "day,Pond\n1,2\n2,5\n"));
  await v.page.getByRole("checkbox", { name: "k", exact: true }).check();
  await v.button("Fit").click();
  await v.page.locator(".progress", { hasText: "starts: " }).getByText("Cancel").click();
  await v.sees("the work was canceled");
  await v.holds(v.box("k, as a number"), "1");
});
