// A window of Firefox or WebKitGTK, through WebDriver. Playwright drives only its own builds of those.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export type EngineName = "firefox" | "webkit";

const engines = {
  firefox: {
    command: ["geckodriver"],
    capabilities: { "moz:firefoxOptions": { binary: process.env.FIREFOX, args: ["-headless"] } },
  },
  webkit: { command: ["xvfb-run", "-a", "-s", "-screen 0 1366x900x24", "WebKitWebDriver"], capabilities: {} },
};

/** The key under which WebDriver gives an element. */
const elementKey = "element-6066-11e4-a52e-4f735466cecf";

export const enterKey = "\uE007";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Tries again until an attempt does not throw, for up to two minutes. */
export async function eventually<Value>(attempt: () => Promise<Value>): Promise<Value> {
  for (const end = Date.now() + 120_000; ; await sleep(200)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export class Driver {
  private constructor(
    private readonly program: ChildProcess,
    private address: string,
  ) {}

  /** The browser keeps its files in home. */
  static async start(name: EngineName, home: string): Promise<Driver> {
    const [port, { command, capabilities }] = [await freePort(), engines[name]];
    const [program = "", ...args] = [...command, `--port=${port}`];
    const env = { ...process.env, HOME: home };
    const driver = new Driver(
      spawn(program, args, { env, detached: true, stdio: "ignore" }),
      `http://127.0.0.1:${port}`,
    );
    try {
      await eventually(() => driver.call("GET", "/status"));
      const session = await driver.post<{ sessionId: string }>("/session", {
        capabilities: { alwaysMatch: capabilities },
      });
      driver.address += `/session/${session.sessionId}`;
      await driver.post("/window/rect", { width: 1366, height: 900 });
    } catch (error) {
      await driver.stop();
      throw error;
    }
    return driver;
  }

  async stop(): Promise<void> {
    await this.call("DELETE", "").catch(() => {});
    if (this.program.pid) process.kill(-this.program.pid);
  }

  private async call<Value>(method: string, path: string, body?: object): Promise<Value> {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(this.address + path, { method, headers, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${JSON.stringify(value)}`);
    return value;
  }

  post = <Value>(path: string, body: object = {}) => this.call<Value>("POST", path, body);

  screenshot = async () => Buffer.from(await this.call<string>("GET", "/screenshot"), "base64");

  /** Runs a function in the page. */
  run = <Value>(script: () => Value) =>
    this.post<Awaited<Value>>("/execute/sync", { script: `return (${script})()`, args: [] });

  /** Does something to the element at an XPath, once it can be done. */
  private act(path: string, action: string, body?: object): Promise<void> {
    return eventually(async () => {
      const element = await this.post<Record<string, string>>("/element", { using: "xpath", value: path });
      await this.post(`/element/${element[elementKey]}/${action}`, body);
    });
  }

  click = (path: string) => this.act(path, "click");
  type = (path: string, text: string) => this.act(path, "value", { text });
  press = (label: string) => this.click(`//*[self::button or self::summary][.="${label}"][not(ancestor::*[@hidden])]`);

  /** Gives files to the input behind a button. */
  choose = (label: string, ...paths: string[]) =>
    this.type(`//button[.="${label}"]/following-sibling::input`, paths.join("\n"));

  async sees(text: string): Promise<void> {
    await eventually(async () => {
      // biome-ignore lint/performance/useDomNodeTextContent: text that is hidden must not count
      const shown = await this.run(() => document.body.innerText);
      assert.ok(shown.includes(text), `the page does not show ${text}, but:\n${shown}`);
    });
  }

  /** Gives the bytes that a button hands to the browser. WebKit's driver cannot answer the dialog that would save them. */
  async download(label: string): Promise<Buffer> {
    await this.run(() => {
      const create = URL.createObjectURL;
      delete document.body.dataset.saved;
      URL.createObjectURL = (blob: Blob) => {
        if (blob.type !== "application/octet-stream") return create(blob);
        URL.createObjectURL = create;
        void blob.bytes().then((bytes) => Object.assign(document.body.dataset, { saved: bytes.join() }));
        return create(blob);
      };
    });
    await this.press(label);
    return eventually(async () => {
      const saved = await this.run(() => document.body.dataset.saved);
      assert.ok(saved, `${label} gave no file`);
      return Buffer.from(saved.split(",").map(Number));
    });
  }
}
