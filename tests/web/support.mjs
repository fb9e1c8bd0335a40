// The real daemon and a real Chromium. CAMRAIL names the daemon's program, and CHROMIUM may name the browser.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash, randomBytes, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** Only a hang should reach this, however loaded the machine. */
const TIMEOUT_MS = Number(process.env.CAMRAIL_TIMEOUT_MS ?? 150_000);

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

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const notice = (page, text) => page.getByRole("alert").getByText(text).waitFor();

export async function type(page, name, text) {
  await field(page, name).fill(text);
  await page.keyboard.press("Enter");
}

export async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Drags by some pixels, and keeps hold. Gives where the pointer then is. */
export async function pull(locator, right, down = 0) {
  const { mouse } = locator.page();
  await locator.hover();
  const [x, y] = await centre(locator);
  await mouse.down();
  await mouse.move(x + right, y + down, { steps: 3 });
  return [x + right, y + down];
}

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return download.path();
}

/** The page's own modules, for Node. */
export async function pageModules(...names) {
  const { outputFiles } = await requireWeb("esbuild").build({
    stdin: {
      contents: names.map((name) => `export * from '${name}';`).join("\n"),
      resolveDir: fileURLToPath(new URL("../../server/web/src", import.meta.url)),
    },
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}

/** The playhead that a page shows. */
export async function timeOf(page) {
  return Number(await page.getByRole("slider").getAttribute("aria-valuenow"));
}

export class Daemon {
  data = mkdtempSync(join(tmpdir(), "camrail-web-"));
  port = 0;
  options = [];
  log = "";

  /** From the next start it takes only these new tokens, which it returns. */
  issueTokens() {
    this.tokens = Object.fromEntries(
      ["view", "review", "control"].map((role) => [role, randomBytes(16).toString("hex")]),
    );
    for (const [role, token] of Object.entries(this.tokens))
      writeFileSync(join(this.data, `${role}.token`), token);
    return this.tokens;
  }

  /** After the first time, on the same port and data. */
  async start() {
    const ports = ["--tcp-port=0", "--grpc-port=0", `--http-port=${this.port}`];
    const command = ["serve", ...ports, "--data", this.data, ...this.options];
    for (const role in this.tokens) command.push(`--${role}-token-file`, join(this.data, `${role}.token`));
    this.process = spawn(process.env.CAMRAIL, command, { stdio: ["ignore", "pipe", "pipe"] });
    this.process.stderr.on("data", (text) => (this.log += text)).pipe(process.stderr);
    this.exited = once(this.process, "exit");
    const ready = once(createInterface(this.process.stdout), "line");
    const [line] = await Promise.race([ready, this.exited.then(() => [])]);
    assert.ok(line, "the daemon did not start");
    this.port = Number(JSON.parse(line).http.split(":").at(-1));
  }

  /** From the next start it takes only TLS. Returns the digest of its key, by which a browser can trust it. */
  issueCertificate() {
    const [key, certificate] = ["key.pem", "cert.pem"].map((name) => join(this.data, name));
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=camrail";
    const names = ["-addext", "subjectAltName=IP:127.0.0.1"];
    execFileSync("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", certificate], {
      stdio: "pipe",
    });
    this.options.push("--tls-key", key, "--tls-cert", certificate);
    const { publicKey } = new X509Certificate(readFileSync(certificate));
    return createHash("sha256")
      .update(publicKey.export({ type: "spki", format: "der" }))
      .digest("base64");
  }

  async kill() {
    this.process.kill("SIGKILL");
    await this.exited;
  }

  /** A request under /v1, which must succeed. */
  async call(method, path, body) {
    const headers = {
      connection: "close",
      ...(this.tokens && { authorization: `Bearer ${this.tokens.control}` }),
    };
    const request = { method, body: JSON.stringify(body), headers };
    const response = await fetch(`http://127.0.0.1:${this.port}/v1${path}`, request);
    const answer = await response.json();
    assert.ok(response.ok, JSON.stringify(answer));
    return answer;
  }
}

function launchBrowser(trustedKey) {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return requireWeb("playwright-core").chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(),
    args: [
      "--disable-quic",
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      ...(trustedKey ? [`--ignore-certificate-errors-spki-list=${trustedKey}`] : []),
    ],
    timeout: TIMEOUT_MS,
  });
}

/**
 * Runs `body` with a daemon that holds `rails`, and a way to open pages on it. It fails if any page throws,
 * breaks its content security policy, shows a dialog or asks anything of another host. With `tokens`, a page is
 * handed over as soon as it has loaded. With `tls`, `daemon.call` does not work. `options` are the daemon's, and
 * a page may also call the `peers`, which are other `Daemon`s.
 */
export async function withDaemon(
  rails,
  body,
  { tokens = false, tls = false, options = [], peers = [] } = {},
) {
  const daemon = new Daemon();
  daemon.options.push(...options);
  if (tokens) daemon.issueTokens();
  const browser = await launchBrowser(tls && daemon.issueCertificate());
  const faults = [];
  const open = async (hash = "", { port = daemon.port, panel, ...settings } = {}) => {
    // Few pixels, as they are drawn in software.
    const context = await browser.newContext({ viewport: { width: 1200, height: 620 }, ...settings });
    context.setDefaultTimeout(TIMEOUT_MS);
    const page = await context.newPage();
    const origin = `${tls ? "https" : "http"}://127.0.0.1:${port}`;
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
    page.on(
      "console",
      (line) => /Content Security|Shader Error/.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      "request",
      (request) =>
        new URL(request.url()).origin === origin ||
        peers.some((peer) => request.url().startsWith(`http://127.0.0.1:${peer.port}/`)) ||
        request.url().startsWith("data:") ||
        faults.push(request.url()),
    );
    await page.goto(`${origin}/${hash}`);
    if (tokens) return page;
    await shows(page, "#link", "Live");
    if (rails.length === 0) return page;
    await page.locator("#legend").waitFor({ state: "attached" });
    if (panel) await button(page, panel).click();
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
