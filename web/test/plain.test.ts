import assert from "node:assert/strict";
import { tank, visit } from "./visit";

const vensim = `{UTF-8}
Tea = INTEG(-cooling, 90) ~ degrees ~ |
cooling = (Tea - room) / delay ~ degrees/minute ~ |
room = 20 ~ degrees [0,40,1] ~ |
delay = 10 ~ minute ~ |
INITIAL TIME = 0 ~ minute ~ |
FINAL TIME = 30 ~ minute ~ |
TIME STEP = 0.5 ~ minute ~ |
SAVEPER = TIME STEP ~ minute ~ |
`;

const stella = `<?xml version="1.0" encoding="utf-8"?>
<xmile version="1.0" xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0">
<header><name>bath</name></header><sim_specs><start>0</start><stop>8</stop><dt>1</dt></sim_specs>
<model><variables>
<stock name="Water"><eqn>5</eqn><inflow>filling</inflow></stock>
<flow name="filling"><eqn>tap * 2</eqn></flow><aux name="tap"><eqn>3</eqn></aux>
</variables></model></xmile>`;

visit("a slider redraws the charts as it moves, with the first run behind", async (v) => {
  await v.open("v=1&model=sir");
  const curve = v.page.locator("polyline.curve").first();
  const first = await curve.getAttribute("points");
  assert.equal(await v.page.locator("polyline.before").count(), 0);
  const slider = await v.page.locator(".constant").getByRole("slider").first().boundingBox();
  assert.ok(slider);
  await v.page.mouse.move(slider.x + slider.width * 0.9, slider.y + slider.height / 2);
  await v.page.mouse.down(); // and not up again
  await v.sees("first run");
  assert.notEqual(await curve.getAttribute("points"), first);
  assert.equal(await v.page.locator("polyline.before").first().getAttribute("points"), first);
  await v.page.mouse.up();

  await v.list("Method").selectOption("RK4");
  await v.enter("DT", "0.5");
  await v.enter("Time", "10");
  await v.page.locator('.diagram [data-variable="Infected"]').click();
  await v.sees("The stock Infected, at time 10");
  const command = await v.page.locator(".command").innerText();
  const { filled, formula } = JSON.parse(
    v.shell(`${command.replace("export", "inspect Infected").replace(/ -o .*/, "")} --time 10 --json`),
  );
  await v.sees(formula);
  assert.ok((await v.page.locator(".explanation pre").first().innerText()).replace(/\s+/g, " ").includes(filled));
  await v.downloadsLikeTheCommand("Download workbook");
  const formats = await v.page.locator(".items > div > button").allTextContents();
  for (const format of formats) await v.downloadsLikeTheCommand(format);
});

visit("Vensim and Stella files are opened, and stay in the address", async (v) => {
  await v.open();
  await v.drop(v.board(), v.write("tea.mdl", vensim));
  await v.sees("cooling is 7 degrees/minute");
  await v.slider("room").fill("30");
  await v.sees("cooling is 6 degrees/minute");
  await v.page.waitForURL(/set=room=30.*model-file=/);
  await v.reload();
  await v.sees("cooling is 6 degrees/minute");
  await v.downloadsLikeTheCommand("Download workbook");
  await v.choose("Open a file…", v.write("bath.stmx", stella));
  await v.sees("filling is 6");
  await v.downloadsLikeTheCommand("Download workbook");
});

visit("an edit runs, a mistake is marked at its line, and neither is lost", async (v) => {
  await v.open();
  await v.button("Edit the text").click();
  const editor = v.page.getByRole("textbox", { name: "The model's text" });
  const text = await editor.inputValue();
  const wrong = text.replace("NEIGHBORS(alive)", "NEIGHBORS(alve)");
  await editor.fill(wrong);
  v.write("life.toml", wrong);
  const message = v.shell("lifesheet run --model life.toml", 2).replace("lifesheet: ", "").trim();
  await v.sees(message);
  await v.page.waitForURL(/model-file=/);
  await v.reload();
  await v.sees(`Go to line ${message.split(":")[1]}`);
  assert.equal(await editor.inputValue(), wrong);

  await editor.fill(text.replace("so it is born", "so it hatches"));
  await v.sees("exactly BIRTH#, so it hatches");
  await v.list("Model").selectOption("ising");
  await v.sees("This will discard your edits to the model.");
  await v.button("Keep it").click();
  v.write("life.toml", (await v.download("The model's own file")).bytes);
  await v.downloadsLikeTheCommand("Download workbook");
});

visit("a picked loop is lit, and the shares follow a slider as the command has them", async (v) => {
  await v.open("v=1&model=sir");
  await v.sees("From time 0 to 13, R1 leads");
  const lit = v.page.locator('.diagram path[stroke-width="9"]');
  assert.equal(await lit.count(), 0);
  await v.page.getByRole("button", { name: /^R1 \d+%/ }).click();
  await lit.nth(1).waitFor({ state: "attached" });
  const shares = v.page.locator(".chart", { hasText: "Each loop's share" }).locator("polyline").first();
  const before = await shares.getAttribute("points");
  await v.slider("contacts").fill("4");
  await v.sees(v.shell("lifesheet loops --model sir --set contacts=4").split("\n")[3] ?? "no story");
  await v.sees("first run");
  assert.notEqual(await shares.getAttribute("points"), before);
  assert.equal(await lit.count(), 2);

  await v.enter("To", "2000"); // so long a run is scored only when asked
  await v.button("Find the loops").click();
  await v.sees("From time 0 to 23.5, R1 leads");
});

visit("the checks follow the text and the sliders, and lead to their lines", async (v) => {
  await v.open("v=1&model=sir");
  await v.sees("Checks: no errors");
  await v.button("Edit the text").click();
  const editor = v.box("The model's text");
  const wrong = (await editor.inputValue()).replace("Infected / duration", "Infected * duration");
  await editor.fill(wrong);
  v.write("sir.toml", wrong);
  const [{ line, message }] = JSON.parse(v.shell("lifesheet check sir.toml --json", 1)).findings;
  await v.sees(message);
  await v.button(`Line ${line}`).first().click();
  assert.equal(
    await editor.evaluate((box: HTMLTextAreaElement) => box.value.slice(0, box.selectionStart).split("\n").length),
    line,
  );
  assert.equal(await v.page.locator(".mark:not(.advice)").count(), 1);

  await v.open();
  await v.drop(v.board(), v.write("tank.toml", tank));
  await v.enter("delay, as a number", "0.4");
  await v.sees("DT 1 is too large: water swings");
});

visit("a model with several views shows the one that is chosen", async (v) => {
  const view = (name: string, stock: string) => `<view name="${name}"><stock name="${stock}" x="90" y="90"/></view>`;
  const file = `<xmile><sim_specs><stop>4</stop></sim_specs><model>
    <variables><stock name="grain"><eqn>1</eqn></stock><stock name="flour"><eqn>2</eqn></stock></variables>
    <views>${view("Farm", "grain")}${view("Mill", "flour")}</views></model></xmile>`;
  await v.open();
  await v.drop(v.page.locator("main"), v.write("mill.xmile", file));
  await v.list("View of the diagram").selectOption({ label: "Mill" });
  await v.page.locator('.diagram [data-variable="flour"]').click();
  await v.sees("The stock flour");
  assert.equal(await v.list("View of the diagram").locator(":checked").innerText(), "Mill");
  assert.match((await v.page.locator(".diagram svg").getAttribute("viewBox")) ?? "", /^0 [1-9]/);
});
