// The main jobs in Firefox or WebKit, from a disk and with real files. ENGINE says which.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Driver, type EngineName, enterKey } from "./driver";
import { Folder, inRepository, pageAddress, tank } from "./visit";

const engine = process.env.ENGINE as EngineName;
const folder = new Folder();
let page: Driver;

before(async () => {
  page = await Driver.start(engine, folder.dir);
  await page.post("/url", { url: `${pageAddress}#v=2&time=3&pick=C5` });
});

after(async () => {
  await page?.stop();
  rmSync(folder.dir, { recursive: true, maxRetries: 10 });
});

async function screenshot(view: string): Promise<void> {
  const dir = process.env.SCREENSHOTS;
  if (dir) writeFileSync(join(dir, `${engine}-${view}.png`), await page.screenshot());
}

void test("a link opens, and its workbook is the command's", async () => {
  await page.sees("Cell C5, generation 3");
  await page.press("Step");
  await page.sees(JSON.parse(folder.shell("lifesheet inspect C5 --generation 4 --json")).sentence);
  await screenshot("life");
  folder.shell("lifesheet export");
  assert.ok((await page.download("Download workbook")).equals(folder.read("life.xlsx")));
});

void test("pasted output and a chosen file get their verdicts", async () => {
  await page.press("Compare");
  await page.press("Try an example");
  await page.sees("Cause: in-place-update");
  await page.choose("Choose files…", join(folder.dir, "life.xlsx"));
  await page.sees("life.xlsx matches the model.");
});

void test("a model's file opens, and follows a slider and an edit", async () => {
  await page.press("Model");
  await page.choose("Open a file…", folder.write("tank.toml", tank));
  await page.sees("drain is 13");
  await page.type('//input[@aria-label="tap, as a number"]', `0${enterKey}`);
  await page.sees("first run");
  await screenshot("plain");
  await page.press("Edit the text");
  await page.type('//textarea[@aria-label="The model\'s text"]', "mistake");
  await page.sees("Go to line");
  await page.click('//option[@value="sir"]');
  await page.press("Discard it");
  await page.sees("--model sir");
});

void test("a roster gives the exercises, and hand-ins the command's marks", async () => {
  await page.press("Lab");
  await page.choose("Choose a roster…", inRepository("examples/roster.csv"));
  await page.sees("Found 5 students");
  folder.write("lab.zip", await page.download("Download the exercises"));
  folder.shell("unzip -q lab.zip -d lab && cp lab/students/s01.xlsx lab/keys/s02.xlsx .");
  await page.choose("Add files…", ...["lab.zip", "s01.xlsx", "s02.xlsx"].map((name) => join(folder.dir, name)));
  await page.sees("1 blank, 1 review, 3 missing");
  await screenshot("lab");
  folder.shell("lifesheet grade lab s01.xlsx s02.xlsx --no-libreoffice -o marks.csv");
  assert.equal((await page.download("Download marks.csv")).toString(), folder.read("marks.csv").toString());
});
