// The real daemon and a real Chromium. CAMRAIL names the daemon's program, and CHROMIUM may name the browser.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** Only a hang should reach this, however loaded the machine. */
const TIMEOUT_MS = 150_000;

export const requireWeb = createRequire(new URL("../../server/web/package.json", import.meta.url));

/** Repeats `check` until it does not throw, and gives what it returns. */
export async function eventually(check) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export function becomes(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

export function shows(page, selector, text) {
  return becomes(() => page.locator(selector).textContent(), text);
}

/** The playhead that a page shows. */
export async function timeOf(page) {
  return Number(await page.getByRole("slider").getAttribute("aria-valuenow"));
}

class Daemon {
  data = mkdtempSync(join(tmpdir(), "camrail-web-"));
  port = 0;

  /** After the first time, on the same port and data. */
  async start() {
    const ports = ["--tcp-port=0", "--grpc-port=0", `--http-port=${this.port}`];
    const command = ["serve", ...ports, "--data", this.data];
    this.process = spawn(process.env.CAMRAIL, command, { stdio: ["ignore", "pipe", "inherit"] });
    this.exited = once(this.process, "exit");
    const ready = once(createInterface(this.process.stdout), "line");
    const [line] = await Promise.race([ready, this.exited.then(() => [])]);
    assert.ok(line, "the daemon did not start");
    this.port = Number(JSON.parse(line).http.split(":").at(-1));
  }

  async kill() {
    this.process.kill("SIGKILL");
    await this.exited;
  }

  /** A request under /v1, which must succeed. */
  async call(method, path, body) {
    const request = { method, body: JSON.stringify(body), headers: { connection: "close" } };
    const response = await fetch(`http://127.0.0.1:${this.port}/v1${path}`, request);
    const answer = await response.json();
    assert.ok(response.ok, JSON.stringify(answer));
    return answer;
  }
}

function launchBrowser() {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return requireWeb("playwright-core").chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(),
    args: ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    timeout: TIMEOUT_MS,
  });
}

/**
 * Runs `body` with a daemon that holds `rails`, and a way to open pages on it. It fails if any page throws,
 * breaks its content security policy, shows a dialog or asks anything of another host.
 */
export async function withDaemon(rails, body) {
  const browser = await launchBrowser();
  const daemon = new Daemon();
  const faults = [];
  const open = async (hash = "", { port = daemon.port, ...options } = {}) => {
    // Few pixels, as they are drawn in software.
    const context = await browser.newContext({ viewport: { width: 1200, height: 520 }, ...options });
    context.setDefaultTimeout(TIMEOUT_MS);
    const page = await context.newPage();
    const origin = `http://127.0.0.1:${port}`;
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
    page.on(
      "console",
      (line) => /Content Security|Shader Error/.test(line.text()) && faults.push(line.text()),
    );
    page.on("request", (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
    await page.goto(`${origin}/${hash}`);
    await shows(page, "#link", "Live");
    if (rails.length === 0) return page;
    await page.locator("#legend").waitFor({ state: "visible" });
    await page.locator("#timecode", { hasText: /\d/ }).waitFor();
    return page;
  };
  try {
    await daemon.start();
    for (const rail of rails) await daemon.call("PUT", `/rails/${rail.name}`, rail);
    await body({ daemon, open });
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
    await daemon.kill();
    rmSync(daemon.data, { recursive: true });
  }
}
