import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { visit } from "./visit";

visit("a bad file gets the command's message, and the page goes on", async (v) => {
  await v.open();
  truncateSync(v.write("huge.rle", ""), 3e9);
  truncateSync(v.write("huge.stmx", ""), 50e6);
  v.write("empty.toml", "");
  v.write("paper.rle", "%PDF-1.7 and so on");
  v.write("cut.rle", "x = 3, y = 3\nbo$2b?");
  for (const name of ["huge.rle", "huge.stmx", "empty.toml", "paper.rle", "cut.rle"]) {
    await v.choose("Open a file…", `${v.dir}/${name}`);
    const flag = name.endsWith(".rle") ? "--pattern" : "--model";
    await v.sees(v.shell(`lifesheet run ${flag} ${name}`, 2).replace("lifesheet: ", "").trim());
  }
  await v.button("Step").click();
  await v.sees("Cell B4, generation 1");
});

visit("a bad choice is refused in the page's terms", async (v) => {
  await v.open("v=1&pattern=glider-gun");
  await v.enter("Rows", "3");
  await v.sees("use larger “Rows” and “Columns”");
  await v.enter("Rows", "");
  await v.enter("BIRTH#, as a number", "9");
  await v.sees("BIRTH# must be a whole number from 0 to 8, not 9");
  await v.button("Reset").click();
  await v.button("Step").click();
  await v.sees("Cell B4, generation 1");
  assert.equal(await v.page.locator(".error").count(), 0);

  await v.open("v=1&rows=200&cols=200&random=0.4&generations=60");
  await v.button("Download workbook").click();
  await v.sees("“Allow a very large workbook”");
});

visit("the advice on a refused pattern can be followed", async (v) => {
  await v.open("v=1&model=sir");
  await v.choose("Open a file…", v.write("hex.rle", "x = 3, y = 1, rule = B2/S34H\n3o!"));
  await v.sees("give “Rule”");
  await v.page.getByLabel("Rule").fill("B3/S23");
  await v.page.getByLabel("Rule").press("Enter");
  await v.sees("generation 0");
  await v.choose("Open a file…", v.write("grid.txt", "q p q\nq p q\nq p q\n"));
  await v.sees("“Live symbol”");
  await v.page.locator(".model").getByLabel("Dead symbol").fill("q");
  await v.page.locator(".model").getByLabel("Live symbol").fill("p");
  await v.page.keyboard.press("Enter");
  await v.sees("--live p --dead q");
  await v.downloadsLikeTheCommand("Download workbook");
});

visit("a damaged link, or one from a later page, says so", async (v) => {
  await v.open("v=1&model=a.toml&model-file=H4sIAAAA");
  await v.sees("the link is damaged or cut short");
  await v.sees("Cell B4, generation 0");
  await v.open("v=5&anything");
  await v.sees("open it in a newer lifesheet.html");
});

visit("long work shows its progress, and can be canceled", async (v) => {
  await v.open("v=1&rows=150&cols=150&random=0.4&generations=900");
  await v.page.getByText("More formats").click();
  await v.page.getByLabel("Allow a very large workbook").check();
  await v.button("Download workbook").click();
  await v.sees(/generations: \d+ of/);
  await v.button("Step").click(); // the model goes on meanwhile
  await v.sees("Cell B4, generation 1");
  await v.button("Cancel").click();
  await v.sees("canceled");

  await v.enter("Generations", "1000000");
  await v.sees(/generations: [\d,]+ of 1,000,000/);
  await v.button("Cancel").click();
  await v.sees("The run was canceled.");
  await v.enter("Generations", "2");
  await v.downloadsLikeTheCommand("Download workbook");
  await v.button("Step").click();
  await v.sees("Cell B4, generation 2");
});

visit("markup in a file stays text", async (v) => {
  const markup = "<img src=x onerror=alert(1)>";
  await v.open();
  const model = `format = 2\nname = "m"\ntitle = "${markup}"\ntime = { start = 0, stop = 2, dt = 1 }
[stocks]\n"${markup}" = { initial = 1, units = "</text><img>", about = "${markup}" }\n`;
  await v.choose("Open a file…", v.write("<img>.toml", model));
  await v.sees(`${markup} is 1 </text><img>.`);
  await v.button("Lab").click();
  await v.choose("Choose a roster…", v.write("roster.csv", `id,name\n1,${markup}\n`));
  await v.sees("Found 1 student");
  await v.sees(markup);
  assert.equal(await v.page.locator("img").count(), 0);
  assert.deepEqual(v.warnings, []);
});

visit("neither the page nor its worker can reach the network", async (v) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`${++requests}`));
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const reaches = (url: string) =>
    fetch(url, { mode: "no-cors" }).then(
      () => true,
      () => false,
    );
  try {
    await v.open();
    assert.equal(await v.page.evaluate(reaches, address), false);
    assert.equal(await v.page.workers()[0]?.evaluate(reaches, address), false);
    assert.equal(requests, 0);
    assert.match(v.complaints.splice(0).join(), /Content Security Policy/);
    // A file with no policy does reach it, so the policy is what stood in the way.
    await v.page.goto(pathToFileURL(v.write("open.html", "<p>")).href);
    assert.equal(await v.page.evaluate(reaches, address), true);
    v.complaints.length = 0;
  } finally {
    server.closeAllConnections();
    server.close();
  }
});
