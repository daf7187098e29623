import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { inRepository, visit } from "./visit";

const student = readFileSync(inRepository("examples/compare/student.txt"), "utf8");

visit("pasted output gets the command's verdict, cause and report", async (v) => {
  await v.open();
  await v.button("Compare").click();
  await v.page.getByLabel("Paste the output here").fill(student);
  await v.page.locator(".compare").getByRole("button", { name: "Compare" }).click();
  v.write("Your output", student);
  const { first, findings } = JSON.parse(v.shell('lifesheet compare "Your output" --json --report report.xlsx', 1));
  await v.sees(`Your output differs from the model, first at time ${first.time}: ${first.cells[0]}`);
  await v.sees(`Cause: ${findings[0].name}`);
  await v.sees(first.explanation.sentence);
  for (const side of ["The file", "The model"]) {
    await v.page.getByRole("img", { name: [side, ...first.cells].join(", ") }).waitFor();
  }
  assert.ok((await v.download("Download the report")).bytes.equals(v.read("report.xlsx")));
});

visit("a run is compared with the model as it is set", async (v) => {
  await v.open("v=1&set=NEIGHBOR_MAX=4");
  v.shell("lifesheet run --neighbor-max 4 -o run.csv");
  await v.button("Compare").click();
  await v.drop(v.page.locator(".compare .drop"), `${v.dir}/run.csv`);
  await v.sees("run.csv matches the model.");
  await v.button("Model").click();
  await v.button("Reset").click();
  await v.button("Compare").click();
  await v.sees("Cause: other-rule");
  await v.enter("Generations", "1"); // the rules part later
  await v.sees("run.csv matches the model.");
});

visit("a folder gets a table, and a bad file a reason", async (v) => {
  await v.open();
  mkdirSync(`${v.dir}/class`);
  v.shell("lifesheet run -o class/right.csv");
  v.write("class/wrong.txt", student);
  v.write("class/paper.txt", "%PDF-1.7");
  await v.button("Compare").click();
  await v.drop(v.page.locator(".welcome"), `${v.dir}/class`);
  await v.page.getByRole("row", { name: "right.csv matches" }).waitFor();
  await v.page.getByRole("row", { name: "wrong.txt differs" }).waitFor();
  await v.sees("Cannot compare: class/paper.txt: is a PDF");
  await v.choose("Choose files…", v.write("words.txt", "nothing like a run\n"));
  await v.sees("Error: words.txt");
  await v.button("Try an example").click();
  await v.sees("Your output differs from the model");
});

visit("a plain model's run gets two curves", async (v) => {
  await v.open("v=1&model=sir");
  v.shell("lifesheet run --model sir --dt 1 -o run.csv");
  await v.button("Compare").click();
  await v.choose("Choose files…", `${v.dir}/run.csv`);
  await v.sees(v.shell("lifesheet compare run.csv --model sir", 1).split("\n")[0] ?? "");
  await v.sees("Cause: other-dt");
  assert.equal(await v.page.locator(".compare polyline.curve").count(), 2);
});

visit("the symbols of printed boards can be named", async (v) => {
  await v.open();
  await v.button("Compare").click();
  await v.page.locator(".compare").getByLabel("Live symbol").fill("p");
  await v.page.locator(".compare").getByLabel("Dead symbol").fill("q");
  await v.choose("Choose files…", v.write("blinker.txt", "qqq\nppp\nqqq\n\nqpq\nqpq\nqpq\n"));
  await v.sees("blinker.txt matches the model.");
  await v.page.locator(".compare").getByLabel("Live symbol").fill("q");
  await v.page.locator(".compare").getByLabel("Dead symbol").fill("p");
  await v.page.locator(".compare").getByLabel("Dead symbol").press("Enter");
  await v.sees("blinker.txt differs from the model");
});

visit("a verdict that comes late is not shown for other input", async (v) => {
  await v.open();
  await v.button("Compare").click();
  // The second input is given before the worker can answer for the first.
  await v.button("Try an example").evaluate((example: HTMLElement) => {
    example.click();
    const pasted = document.querySelector(".compare textarea") as HTMLTextAreaElement;
    pasted.value = "nothing like a run";
    pasted.dispatchEvent(new Event("input"));
    document.querySelector<HTMLElement>(".compare .primary")?.click();
  });
  await v.sees("Error: Your output");
  assert.equal(await v.page.getByText("differs from the model").count(), 0);
});

visit("the start can be taken from the Model view, the textbook's too", async (v) => {
  await v.open();
  v.shell("lifesheet run --pattern glider -o glider.csv && lifesheet run -o textbook.csv");
  await v.button("Compare").click();
  await v.choose("Choose files…", `${v.dir}/glider.csv`);
  await v.sees("glider.csv matches the model.");
  await v.page.getByLabel("Take the start from the Model view").check();
  await v.sees("glider.csv differs from the model, first at time 0");
  await v.choose("Choose files…", `${v.dir}/textbook.csv`);
  await v.sees("textbook.csv matches the model.");
});

visit("a dropped pattern's rule is the one compared with", async (v) => {
  await v.open();
  await v.drop(v.board(), v.write("high.rle", "x = 3, y = 1, rule = B36/S23\n3o!"));
  await v.holds(v.box("Rule"), "B36/S23");
  v.shell("lifesheet run --rule B36/S23 --random 0.5 -o high.csv && lifesheet run --random 0.5 -o life.csv");
  await v.button("Compare").click();
  await v.choose("Choose files…", `${v.dir}/high.csv`, `${v.dir}/life.csv`);
  await v.page.getByRole("row", { name: "high.csv matches" }).waitFor();
  await v.page.getByRole("row", { name: "life.csv differs" }).waitFor();
});

visit("editing the pasted text takes the verdict away", async (v) => {
  await v.open();
  await v.button("Compare").click();
  await v.page.getByLabel("Paste the output here").fill(v.shell("lifesheet run -g 3 --format csv"));
  await v.page.locator(".compare .primary").click();
  await v.sees("Your output matches the model.");
  await v.page.getByLabel("Paste the output here").press("Backspace");
  await v.misses("Your output matches the model.");
});

visit("a workbook is compared with the model on screen, and not with its own inputs", async (v) => {
  await v.open("v=1&model=sir");
  v.shell("lifesheet export --model sir --set duration=8 -o other.xlsx && lifesheet export --model sir");
  await v.button("Compare").click();
  await v.choose("Choose files…", `${v.dir}/other.xlsx`, `${v.dir}/sir.xlsx`);
  await v.page.getByRole("row", { name: "other.xlsx differs" }).waitFor();
  await v.page.getByRole("row", { name: "sir.xlsx matches" }).waitFor();
  await v.button("Model").click();
  await v.list("Model").selectOption("life");
  await v.button("Compare").click();
  await v.sees("the workbook brings its own model");
});
