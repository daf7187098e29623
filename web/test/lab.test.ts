import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inRepository, type Visit, visit } from "./visit";

/** Gives the files of a folder by their paths in it. */
function folder(dir: string): Map<string, Buffer> {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [path.slice(dir.length), readFileSync(path)]));
}

visit("from a roster to the marks, with the command's bytes", async (v) => {
  const holdsTheSame = (zip: Buffer, dir: string) => {
    v.write("page.zip", zip);
    v.shell(`unzip -q page.zip -d page-${dir}`);
    assert.ok(folder(join(v.dir, dir)).size >= 5);
    assert.deepEqual(folder(join(v.dir, `page-${dir}`)), folder(join(v.dir, dir)));
  };
  await v.open();
  await v.button("Lab").click();
  await v.choose("Choose a roster…", v.write("menu.csv", "%PDF-1.7"));
  await v.sees("menu.csv: is a PDF");
  const roster = inRepository("examples/roster.csv");
  await v.drop(v.page.locator(".lab .drop").first(), roster);
  await v.sees("Found 5 students");
  await v.page.getByRole("row", { name: "s03 Student Three" }).waitFor();
  const offered = await v.box("Seed").inputValue();
  await v.box("Seed").fill("48151");
  const exercises = (await v.download("Download the exercises")).bytes;
  v.shell(`lifesheet assign "${roster}" -o lab --seed 48151`);
  holdsTheSame(exercises, "lab");

  await v.open(); // a week later
  await v.button("Lab").click();
  assert.notEqual(await v.page.locator(".lab").getByLabel("Seed").inputValue(), offered);
  v.shell("mkdir inbox && cp lab/keys/s01.xlsx lab/students/s02.xlsx inbox");
  v.write("inbox/.DS_Store", "clutter");
  v.write("inbox/notes.xlsx", "not a workbook");
  await v.drop(v.page.locator(".lab .drop").last(), `${v.dir}/inbox`);
  await v.sees("Now add the exercises' zip");
  await v.choose("Add files…", v.write("lab (1).zip", exercises));
  await v.page.getByRole("row", { name: "s02 Student Two blank" }).waitFor();
  await v.page.getByRole("row", { name: /unreadable.*inbox\/notes/ }).waitFor();
  await v.sees(
    v
      .shell("lifesheet grade lab inbox --no-libreoffice -o marks.csv --feedback feedback")
      .replace("lifesheet: ", "")
      .trim(),
  );
  v.shell("lifesheet grade lab inbox --no-libreoffice -o marks.xlsx");
  for (const name of ["marks.csv", "marks.xlsx"]) {
    assert.ok((await v.download(`Download ${name}`)).bytes.equals(v.read(name)), name);
  }
  holdsTheSame((await v.download("Download feedback.zip")).bytes, "feedback");
});

visit("a student's formulas get the command's marks", async (v) => {
  const released = (name: string) => inRepository(`cmd/lifesheet/testdata/released/1/${name}`);
  await v.open();
  await v.button("Lab").click();
  await v.choose("Add files…", released("assignment.json"));
  await v.choose("Add files…", v.write("hand-in.xlsx", readFileSync(released("hand-in.xlsx"))));
  await v.sees(/1 ok.*the mean score is/);
  v.shell(`lifesheet grade "${released("assignment.json")}" hand-in.xlsx --no-libreoffice -o marks.csv`);
  assert.equal((await v.download("Download marks.csv")).bytes.toString(), v.read("marks.csv").toString());
  await v.button("Remove hand-in.xlsx").click();
  // The same work, with a function that the built-in calculator lacks.
  await v.choose("Add files…", inRepository("web/test/testdata/needs-office.xlsx"));
  await v.page.getByRole("row", { name: /review.*Not marked: .*LibreOffice/ }).waitFor();
});

/** Opens the Lab, and makes an assignment for each class, all with one seed. A class is some ids. */
async function openLab(v: Visit, classes: Record<string, string[]>): Promise<void> {
  for (const [name, ids] of Object.entries(classes)) {
    v.write(`${name}.csv`, `id,name\n${ids.map((id) => `${id},Student ${id}\n`).join("")}`);
    v.shell(`lifesheet assign ${name}.csv -o ${name} --seed 7`);
  }
  await v.open();
  await v.button("Lab").click();
}

visit("drops add up wherever they land, and one can be removed", async (v) => {
  const ids = ["s1", "s2", "s3", "s4", "s5", "s6", "s7"];
  await openLab(v, { lab: ids });
  const [rosterBox, handInBox] = [v.page.locator(".lab .drop").first(), v.page.locator(".lab .drop").last()];
  await v.drop(rosterBox, ...ids.slice(0, 6).map((id) => `${v.dir}/lab/students/${id}.xlsx`));
  await v.drop(v.page.locator("header"), `${v.dir}/lab`);
  await v.sees("6 blank, 1 missing");
  await v.drop(handInBox, `${v.dir}/lab/students/s7.xlsx`, `${v.dir}/lab/students/s1.xlsx`);
  await v.sees("7 blank;");
  await v.drop(handInBox, `${v.dir}/lab.csv`);
  await v.sees("Found 7 students in lab.csv");
  await v.sees("7 blank;");
  await v.drop(handInBox, v.write("late.csv", "id,name\ns9,Late Student\n"));
  await v.sees("Found 1 student in late.csv");
  await v.button("For a late student, use those of lab/assignment.json").click();
  await v.holds(v.box("Seed"), "7");
  await v.button("Remove s3.xlsx").click();
  await v.page.getByRole("row", { name: "s3 Student s3 missing" }).waitFor();
});

visit("two classes with one seed are marked together, and a second hand-in is counted once", async (v) => {
  await openLab(v, { monday: ["m1", "m2"], friday: ["f1", "m2"] });
  v.shell("cp monday/students/m1.xlsx again.xlsx && lifesheet assign friday.csv -o other --seed 8");
  const files = [
    "monday/assignment.json",
    "friday/assignment.json",
    "monday/students/m1.xlsx",
    "friday/students/f1.xlsx",
  ];
  await v.choose("Add files…", ...files.map((name) => `${v.dir}/${name}`), `${v.dir}/again.xlsx`);
  await v.sees("2 blank, 1 missing, 1 extra hand-in not counted");
  assert.equal(await v.page.getByRole("row", { name: /^m1 .*duplicate/ }).count(), 2);
  await v.choose("Add files…", `${v.dir}/other/assignment.json`);
  await v.sees("they differ in their task or their seed");
  await v.misses("2 blank");
  await v.button("Remove assignment (3).json").click();
  await v.sees("2 blank");
});

visit("marking can start again after Cancel", async (v) => {
  await openLab(v, {});
  const handIn = readFileSync(inRepository("cmd/lifesheet/testdata/released/1/hand-in.xlsx"));
  const copies = Array.from({ length: 30 }, (_, i) => v.write(`copy ${i}.xlsx`, handIn));
  await v.choose("Add files…", ...copies);
  await v.sees("Hand-ins (30)");
  await v.choose("Add files…", inRepository("cmd/lifesheet/testdata/released/1/assignment.json"));
  await v.sees(/hand-ins: \d+ of 30/);
  await v.button("Cancel").click();
  await v.button("Mark again").click();
  await v.sees("29 extra hand-ins not counted");
});

visit(
  "on a phone the notes on a mark are in sight",
  async (v) => {
    await openLab(v, { lab: ["s1", "s2"] });
    await v.choose("Add files…", `${v.dir}/lab/assignment.json`, `${v.dir}/lab/students/s1.xlsx`);
    const note = await v.page.getByText("All three grids are empty.").boundingBox();
    assert.ok(note && note.x + note.width <= 390, JSON.stringify(note));
  },
  { viewport: { width: 390, height: 844 } },
);
