import assert from "node:assert/strict";
import { type Visit, visit } from "./visit";

async function keep(v: Visit, name: string): Promise<void> {
  await v.page.getByLabel("Name of the run").fill(name);
  await v.page.keyboard.press("Enter");
  await v.button(`Remove ${name}`).waitFor();
}

/** Gives the rows of one scenario in the downloaded table, without its name. */
async function rowsOf(v: Visit, name: string): Promise<string[]> {
  const { bytes } = await v.download("The run as a table (CSV)");
  const rows = bytes.toString().split("\n");
  return rows.filter((row) => row.startsWith(`${name},`)).map((row) => row.slice(name.length + 1));
}

visit("a kept run stays as it was, in the charts, the link and the downloads", async (v) => {
  await v.open("v=1&model=sir");
  await v.slider("contacts").fill("4.5");
  await keep(v, "Masks: <b>all</b>");
  await v.sees("Infected, by scenario");
  await v.holds(v.slider("contacts"), "6");
  const want = v.shell("lifesheet run --model sir --set contacts=4.5 --format csv").trim().split("\n").slice(1);
  assert.deepEqual(await rowsOf(v, "Masks: <b>all</b>"), want);

  await v.slider("duration").fill("3.5");
  await v.enter("DT", "0.5");
  await v.page.waitForURL(/v=3.*dt=0.5.*kept=/);
  await v.reload();
  await v.sees("contacts=4.5");
  assert.deepEqual(await rowsOf(v, "Masks: <b>all</b>"), want);
  await v.downloadsLikeTheCommand("Download workbook");

  const book = await v.download("Download workbook");
  await v.list("Model").selectOption("life");
  await v.misses("Keep this run");
  await v.choose("Open a file…", v.write("kept.xlsx", book.bytes));
  await v.holds(v.slider("duration"), "3.5");
  assert.deepEqual(await rowsOf(v, "Masks: <b>all</b>"), want);
});

visit("scenarios come from a file of changes, and a seventh is refused", async (v) => {
  await v.open("v=1&model=sir");
  await v.choose("Open a file…", v.write("drug.cin", "duration = 3.5\r\n"));
  await v.sees("duration=3.5");
  await v.enter("DT", "0.125");
  await keep(v, "Half");
  await v.slider("contacts").fill("8");
  const want = v.shell("lifesheet run --model sir --set contacts=8 --set duration=3.5 --format csv");
  assert.deepEqual(await rowsOf(v, "drug"), want.trim().split("\n").slice(1));
  assert.equal((await rowsOf(v, "Half")).length, 481);
  for (const name of ["a", "b", "c", "d"]) await keep(v, name);
  await v.button("Keep this run").click();
  await v.sees("the limit is 6");
  await v.button("Remove drug").click();
  await v.misses("duration=3.5");
  await v.open("v=3&model=sir&scenario=Odd:+contact=1");
  await v.sees("did you mean contacts?");
  await v.button("Remove all").click();
  await v.sees("The flow infection");
});
