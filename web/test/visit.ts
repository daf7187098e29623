// A visit to the page in Chromium, with the command beside it. page_test.go builds both.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

export const pageAddress = pathToFileURL(process.env.PAGE ?? "").href;

/** Gives the path of a file of the repository. */
export const inRepository = (path: string) => resolve("..", path);

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

/** Tests the page in a new window. The test also fails if the page throws, or logs an error. */
export function visit(name: string, steps: (v: Visit) => Promise<void>, options: BrowserContextOptions = {}): void {
  void test(name, async () => {
    browser ??= chromium.launch({ executablePath: process.env.CHROMIUM ?? "", args: ["--disable-gpu"] });
    const context = await (await browser).newContext({ viewport: { width: 1366, height: 768 }, ...options });
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    const v = new Visit(await context.newPage());
    try {
      await steps(v);
      assert.deepEqual(v.complaints, []);
    } finally {
      await context.close();
      rmSync(v.dir, { recursive: true });
    }
  });
}

/** Where the command runs, and where a test's files are. */
export class Folder {
  readonly dir = mkdtempSync(join(tmpdir(), "lifesheet-visit"));

  write(name: string, content: string | Buffer): string {
    writeFileSync(join(this.dir, name), content);
    return join(this.dir, name);
  }

  read = (name: string) => readFileSync(join(this.dir, name));

  /** Runs a line in a shell that has the command, and gives all that it prints. */
  shell(line: string, status = 0): string {
    const result = spawnSync("sh", ["-c", `lifesheet() { "$LIFESHEET" "$@"; }; ${line} 2>&1`], { cwd: this.dir });
    assert.equal(result.status, status, `${line}\n${result.stdout}`);
    return result.stdout.toString();
  }
}

export class Visit extends Folder {
  readonly complaints: string[] = [];
  /** The browser's own dialogs that have been shown. */
  readonly warnings: string[] = [];

  constructor(readonly page: Page) {
    super();
    page.on("pageerror", (error) => this.complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.complaints.push(message.text()));
    page.on("dialog", (dialog) => {
      this.warnings.push(dialog.message() || dialog.type());
      void dialog.accept();
    });
  }

  /** Opens the page, and waits for its lists, which come last. */
  async open(choices = ""): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(choices ? `${pageAddress}#${choices}` : pageAddress);
    await this.page.locator('option[value="sir"]').waitFor({ state: "attached" });
  }

  async reload(): Promise<void> {
    await this.open(new URL(this.page.url()).hash.slice(1));
  }

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  list = (name: string) => this.page.getByRole("combobox", { name, exact: true });
  box = (name: string) => this.page.getByRole("textbox", { name, exact: true });
  slider = (name: string) => this.page.getByRole("slider", { name, exact: true });
  board = () => this.page.getByRole("application");

  async enter(name: string, value: string): Promise<void> {
    await this.box(name).fill(value);
    await this.box(name).press("Enter");
  }

  /** Waits until a text is in sight. */
  async sees(text: string | RegExp): Promise<void> {
    try {
      await this.page.getByText(text).filter({ visible: true }).first().waitFor();
    } catch {
      assert.fail(`the page does not show ${text}, but:\n${await this.page.locator("main").innerText()}`);
    }
  }

  /** Waits until a text is out of sight. */
  async misses(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });
  }

  /** Waits until a control has a value. */
  async holds(control: Locator, value: string): Promise<void> {
    for (let tries = 0; tries < 300 && (await control.inputValue()) !== value; tries++)
      await this.page.waitForTimeout(100);
    assert.equal(await control.inputValue(), value);
  }

  /** Gives the middle of a cell of the 10 by 10 board, in the window. */
  async cell(row: number, col: number): Promise<[x: number, y: number]> {
    await this.board().scrollIntoViewIfNeeded();
    const box = await this.board().boundingBox();
    assert.ok(box);
    const side = (box.height - 22) / 10; // less the columns' names
    return [box.x + box.width - 3 - (9.5 - col) * side, box.y + box.height - 3 - (9.5 - row) * side];
  }

  async choose(button: string, ...paths: string[]): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(paths);
  }

  /** Drags files or folders from the disk, as the system would. */
  async drop(target: Locator, ...paths: string[]): Promise<void> {
    const box = await target.boundingBox();
    assert.ok(box);
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: box.x + 20, y: box.y + 20, data });
    }
  }

  async download(button: string): Promise<{ name: string; bytes: Buffer }> {
    if (!(await this.button(button).isVisible())) await this.page.getByText("More formats").click();
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** Checks a download against the file from the command that the page shows, and gives that command. */
  async downloadsLikeTheCommand(button: string): Promise<string> {
    const { name, bytes } = await this.download(button);
    const command = await this.page.locator(".command").innerText();
    this.shell(`${command} --force`);
    assert.ok(bytes.equals(this.read(name)), `${name} differs from that of ${command}`);
    return command;
  }
}

/** A small plain model, whose flow starts at 13. */
export const tank = `format = 2
time = { stop = 8, dt = 1 }
[constants]
delay = 4
tap = 3
[stocks]
water = 64
[flows]
drain = { from = "water", equation = "water / delay - tap" }
`;
