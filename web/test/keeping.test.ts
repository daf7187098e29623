// No step loses the user's work, or changes what another control stands for.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { inRepository, tank, visit } from "./visit";

visit("a file that opens broken is mended in place, and can be saved before that", async (v) => {
  await v.open();
  const broken = tank.replace("delay = 4", "delay = ");
  await v.drop(v.board(), v.write("tank.toml", broken));
  await v.sees("Go to line 4");
  await v.misses("Cell B4");
  assert.equal((await v.download("The model's own file")).bytes.toString(), broken);
  const editor = v.box("The model's text");
  const place = await editor.boundingBox();
  await v.button("Go to line 4").click();
  await v.page.keyboard.press("End");
  await v.page.keyboard.type("2");
  await v.sees("drain is 29");
  await v.page.keyboard.type(".5");
  await v.sees("drain is 22.6");
  assert.equal(await editor.inputValue(), tank.replace("delay = 4", "delay = 2.5"));
  assert.deepEqual(await editor.boundingBox(), place);
});

visit("an edit keeps the controls' values, until it changes the same one", async (v) => {
  await v.open();
  await v.drop(v.board(), v.write("tank.toml", tank));
  await v.enter("delay, as a number", "8");
  await v.enter("DT", "0.5");
  await v.button("Edit the text").click();
  await v.sees("The controls override the text's delay and DT");
  await v.box("The model's text").fill(tank.replace("tap = 3", "tap = 1"));
  await v.sees("drain is 7");
  await v.box("The model's text").fill(tank.replace("dt = 1", "dt = 0.25"));
  await v.holds(v.box("DT"), "0.25");
  await v.sees("drain is 5");
  await v.button("Use the text's values").click();
  await v.sees("drain is 13");
});

visit("a dropped pattern keeps the board, and another start keeps the pattern's rule", async (v) => {
  await v.open("v=1&rows=14&cols=16&edges=wrap");
  await v.drop(v.board(), v.write("high.rle", "x = 3, y = 1, rule = B36/S23\n3o!"));
  await v.sees("--rule B36/S23 --rows 14 --cols 16 --edges wrap --pattern high.rle");
  await v.page.getByLabel("BIRTH[8]").check();
  await v.list("Start").selectOption("glider");
  await v.sees("--pattern glider");
  await v.holds(v.box("Rule"), "B368/S23");
  await v.drop(v.board(), v.write("life.rle", "x = 3, y = 1, rule = B3/S23\n3o!"));
  await v.sees("not the pattern's own; for that, choose “Rule: B3/S23”");
});

visit("with infinite edges the board stays under the pen", async (v) => {
  await v.open("v=1&edges=infinite&cells=");
  await v.button("Draw").click();
  const glider = ["A1", "A2", "A3", "B1", "C2"]; // it flies up and to the left
  const places = await Promise.all(glider.map((name) => v.cell(name.charCodeAt(0) - 65, Number(name[1]) - 1)));
  for (const [i, place] of places.entries()) {
    await v.page.mouse.click(...place);
    await v.sees(`--cells ${glider.slice(0, i + 1)} `);
    assert.deepEqual(await v.cell(0, 0), places[0]);
  }
});

visit("a file that is dropped during a long run opens, and a newer choice ends the older run", async (v) => {
  await v.open("v=1&model=sir&stop=200000");
  await v.sees(/steps: [\d,]+ of 800,000/);
  await v.page.locator("polyline.curve").first().waitFor();
  await v.enter("duration, as a number", "9");
  await v.sees("first run");
  await v.sees(/steps: [\d,]+ of 800,000/);
  await v.open("v=1&rows=150&cols=150&random=0.4&generations=1000000");
  await v.sees(/generations: [\d,]+ of 1,000,000/);
  await v.drop(v.board(), v.write("tank.toml", tank));
  await v.sees("drain is 13");
  await v.misses(/generations: /);
});

visit("a dropped workbook is the model, with its values", async (v) => {
  await v.open();
  v.shell("lifesheet export --model ising --set TEMPERATURE=1.5 --rows 4 --cols 6 --seed 3 -g 5 -o saved.xlsx");
  await v.drop(v.board(), `${v.dir}/saved.xlsx`);
  await v.sees("--model ising --set TEMPERATURE=1.5 --rows 4 --cols 6 --seed 3 -g 5");
  v.write("tank.toml", tank);
  v.shell("lifesheet export --model tank.toml --set tap=1 -o saved.xlsx --force");
  await v.drop(v.board(), `${v.dir}/saved.xlsx`);
  await v.sees("drain is 15");
  assert.equal((await v.download("The model's own file")).bytes.toString(), tank.replace("tap = 3", "tap = 1"));
});

visit("a table or a pattern of one stock names it", async (v) => {
  await v.open("v=1&model=forest-fire");
  assert.equal(
    await v.downloadsLikeTheCommand("Every cell's fire as a table (CSV)"),
    "lifesheet run --model forest-fire --variable fire -o forest-fire-fire.csv",
  );
  await v.list("Model").selectOption("percolation");
  await v.sees("-o percolation.xlsx");
  assert.match(await v.downloadsLikeTheCommand("The last board's fluid for Golly (RLE)"), /percolation-fluid\.rle$/);
});

visit("in a course site's frame the page asks in its own dialog, and shows the link", async (v) => {
  const frame = '<iframe src="page#v=1&cells=B2" sandbox="allow-scripts allow-downloads" width="1300" height="700">';
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(url === "/page" ? readFileSync(process.env.PAGE ?? "") : frame);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  try {
    await v.page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const page = v.page.frameLocator("iframe");
    await page.getByText("Cell B4").waitFor();
    await page.getByText("More formats").click();
    await page.getByRole("button", { name: "Copy a link" }).click();
    assert.match(await page.getByRole("textbox", { name: "The link" }).inputValue(), /\/page#v=1&cells=B2$/);
    await page.getByRole("button", { name: "Close" }).click();
    await page.getByRole("combobox", { name: "Model" }).selectOption("sir");
    await page.getByRole("button", { name: "Discard it" }).click();
    await page.getByText("--model sir").waitFor();
    assert.deepEqual(v.warnings, []);
    assert.match(v.complaints.splice(0).join(), /^$|[Cc]lipboard/);
  } finally {
    server.closeAllConnections();
    server.close();
  }
});

visit("a refused value leaves its control, and a worksheet leaves the model", async (v) => {
  await v.open("v=1&model=sir&set=duration=45&set=contacts=4");
  await v.sees("Error:");
  await v.enter("duration, as a number", "9");
  await v.sees("--set contacts=4 --set duration=9");
  await v.choose("Open a file…", inRepository("cmd/lifesheet/testdata/released/1/hand-in.xlsx"));
  await v.sees("drop it in the Lab");
  await v.sees("--set contacts=4 --set duration=9");
});

visit("after Cancel the generation is the one on screen, and drawing works", async (v) => {
  await v.open("v=2&rows=60&cols=60&random=0.4&edges=wrap&generations=1000000&time=900000");
  await v.button("Cancel").click();
  await v.sees("The run was canceled.");
  await v.page.waitForURL((url) => !url.hash.includes("time=900000"));
  await v.sees(`Cell B4, generation ${await v.box("Generation").inputValue()}`);
  await v.button("Draw").click();
  await v.board().press("Space");
  await v.sees("--cells ");
});
