import assert from "node:assert/strict";
import { visit } from "./visit";

visit("it opens on the textbook's Life, with B4 explained as the command does", async (v) => {
  await v.open();
  const { sentence, flow } = JSON.parse(v.shell("lifesheet inspect B4 --json"));
  for (const text of ["Cell B4, generation 0", sentence, flow.address, flow.formula]) await v.sees(text);
  await v.page.locator('.diagram [data-cell="C5"]').click();
  await v.sees("Cell C5, generation 0");
  await v.page.mouse.click(...(await v.cell(9, 9)));
  await v.sees("J10 is dead and has 0 live neighbors");
});

visit("step, scrub and play", async (v) => {
  await v.open();
  await v.button("Step").click();
  await v.sees("Cell B4, generation 1");
  for (const generation of [17, 5]) {
    await v.slider("Generation").fill(`${generation}`);
    await v.sees(`Cell B4, generation ${generation}`);
    await v.sees(JSON.parse(v.shell(`lifesheet inspect B4 --generation ${generation} --json`)).sentence);
  }
  await v.list("Speed").selectOption("Fastest");
  await v.button("Play").click();
  await v.sees("Cell B4, generation 40");
  await v.button("Play").waitFor();
});

visit("every format is the command's, byte for byte", async (v) => {
  await v.open();
  assert.equal(await v.downloadsLikeTheCommand("Download workbook"), "lifesheet export -o life.xlsx");
  await v.list("Start").selectOption("Random");
  await v.enter("Rows", "12");
  await v.enter("Seed", "7");
  await v.enter("Generations", "9");
  await v.list("Edges").selectOption("Wrap");
  await v.slider("BIRTH#").fill("2");
  await v.button("Step").click();
  assert.equal(
    await v.downloadsLikeTheCommand("Download workbook"),
    "lifesheet export --set BIRTH_NUMBER=2 --rows 12 --edges wrap --random 0.4 --seed 7 -g 9 -o life.xlsx",
  );
  const formats = await v.page.locator(".items > div > button").allTextContents();
  assert.ok(formats.length >= 9);
  for (const format of formats) await v.downloadsLikeTheCommand(format);
  const own = (await v.download("The model's own file")).bytes.toString();
  for (const value of [/"BIRTH#" = \{ value = 2,/, /rows = 12/, /edges = "wrap"/]) assert.match(own, value);
  await v.sees("life.toml leaves out what was chosen for the last generation, the random start and the seed");
});

visit("every built-in model runs, and gives the command's workbook", async (v) => {
  await v.open();
  for (const line of v.shell("lifesheet models").trim().split("\n")) {
    const name = line.split(" ")[0] ?? "";
    await v.list("Model").selectOption(name);
    if (name !== "life") await v.sees(`--model ${name} -o ${name}.xlsx`);
    await v.sees("in the workbook, at Model!");
    await v.downloadsLikeTheCommand("Download workbook");
  }
});

visit("a drawing is kept in the address, and is not lost without a warning", async (v) => {
  await v.open();
  await v.list("Start").selectOption("Empty");
  await v.button("Draw").click();
  await v.page.mouse.move(...(await v.cell(1, 0)));
  await v.page.mouse.down();
  await v.page.mouse.move(...(await v.cell(1, 3)));
  await v.page.mouse.up();
  await v.page.mouse.click(...(await v.cell(1, 0)));
  await v.page.waitForURL(/#v=1&cells=B2,B3,B4$/);
  await v.reload();
  await v.sees("B4 is live and has 1 live neighbor");

  assert.deepEqual(v.warnings, ["beforeunload"]);

  await v.list("Start").selectOption("glider");
  await v.sees("This will discard the board that you drew.");
  await v.button("Keep it").click();
  await v.list("Model").selectOption("sir");
  await v.page.getByRole("dialog").press("Escape");
  await v.holds(v.list("Model"), "life");
  assert.match(await v.downloadsLikeTheCommand("Download workbook"), /--cells B2,B3,B4 /);
  await v.list("Start").selectOption("glider"); // the workbook has the drawing now
  await v.sees("--pattern glider");
});

visit("the keyboard picks and draws", async (v) => {
  await v.open("v=1&cells=");
  await v.button("Draw").press("Enter");
  await v.board().focus();
  for (const key of ["Space", "ArrowDown", "Space", "ArrowUp", "ArrowUp", "ArrowUp", "Space"]) {
    await v.page.keyboard.press(key);
  }
  await v.sees("--cells A4,B4,C4");
  await v.slider("NEIGHBOR_MIN").press("ArrowLeft");
  await v.sees("A4 is live and has 1 live neighbor, within the range 1 to 3");
});

visit(
  "a finger picks and draws",
  async (v) => {
    await v.open("v=1&cells=");
    await v.page.touchscreen.tap(...(await v.cell(4, 4)));
    await v.sees("Cell E5, generation 0");
    await v.button("Draw").tap();
    await v.page.touchscreen.tap(...(await v.cell(2, 7)));
    await v.sees("C8 is live");
  },
  { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
);

visit("a dropped pattern brings its rule, which drawing keeps", async (v) => {
  await v.open();
  await v.drop(v.board(), v.write("high life.rle", "x = 3, y = 1, rule = B36/S23\r\n3o!\r\n"));
  await v.sees("running the pattern's own rule, B36/S23");
  await v.page.waitForURL(/pattern-file=/);
  await v.reload();
  await v.downloadsLikeTheCommand("Download workbook");
  await v.button("Draw").click();
  await v.page.mouse.click(...(await v.cell(0, 0)));
  await v.sees(/--rule B36\/S23 --cells A1,F5,F6,F7 /);
});

visit("a link that is pasted in or copied holds the choices", async (v) => {
  await v.open();
  await v.page.evaluate(() => location.assign("#v=1&set=NEIGHBOR_MAX=5&pattern=toad"));
  await v.sees("--set NEIGHBOR_MAX=5 --pattern toad");
  await v.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await v.page.getByText("More formats").click();
  await v.button("Copy a link").click();
  await v.sees("on the clipboard");
  assert.match(await v.page.evaluate(() => navigator.clipboard.readText()), /#v=1&set=NEIGHBOR_MAX=5&pattern=toad$/);
});
