// Safari's engine, by WebDriver. It needs a screen, which `xvfb-run` gives.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export class WebKit {
  static async open(folder) {
    const probe = createServer();
    await once(probe.listen(0, "127.0.0.1"), "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    const env = { ...process.env, XDG_DATA_HOME: folder, XDG_CACHE_HOME: folder };
    const driver = spawn(
      "xvfb-run",
      ["-a", "-s", "-screen 0 1400x1400x24", "WebKitWebDriver", `--port=${port}`],
      { env, detached: true, stdio: "ignore" },
    );
    const browser = Object.assign(new WebKit(), { driver, address: `http://127.0.0.1:${port}` });
    await until("the driver", () => fetch(`${browser.address}/status`).catch(() => false));
    const { sessionId } = await browser.send("session", { capabilities: {} });
    browser.address += `/session/${sessionId}`;
    return browser;
  }

  async close() {
    await fetch(this.address, { method: "DELETE" }).catch(() => {});
    process.kill(-this.driver.pid);
  }

  async send(command, body) {
    const { value } = await (
      await fetch(
        `${this.address}/${command}`,
        body && { method: "POST", body: JSON.stringify(body) },
      )
    ).json();
    assert.ok(!value?.error, `${command}: ${value?.error} ${value?.message}`);
    return value;
  }

  evaluate(work, ...args) {
    return this.send("execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  /** Sizes the page, and not the window round it. */
  async resize(width, height) {
    const [across, down] = await this.evaluate(() => [
      outerWidth - innerWidth,
      outerHeight - innerHeight,
    ]);
    await this.send("window/rect", { width: width + across, height: height + down });
  }

  async find(xpath) {
    const found = await until(xpath, async () =>
      (await this.send("elements", { using: "xpath", value: xpath })).at(-1),
    );
    return `element/${Object.values(found)[0]}`;
  }

  /** `label` is a button's words, or its name. */
  async press(label) {
    const path = `//button[not(@disabled)][.="${label}" or @aria-label="${label}"]`;
    await this.find(path);
    // The driver does not scroll to a button that is out of the window.
    await this.evaluate((path) => {
      const found = document.evaluate(`(${path})[last()]`, document).iterateNext();
      if (found.getBoundingClientRect().top < 0) scrollTo(0, 0);
      if (found.getBoundingClientRect().bottom > innerHeight)
        found.scrollIntoView({ block: "end" });
    }, path);
    await this.send(`${await this.find(path)}/click`, {});
  }

  async click(label) {
    await this.press(label);
    await this.settle();
  }

  async type(label, text) {
    await this.send(`${await this.find(`//*[@aria-label="${label}"][not(self::dialog)]`)}/value`, {
      text,
    });
  }

  settle() {
    return until("an answer", () =>
      this.evaluate(
        () => document.documentElement.dataset.asking === "0" && document.body.ariaBusy !== "true",
      ),
    );
  }

  text(selector) {
    return this.evaluate(
      (selector) =>
        [...document.querySelectorAll(selector)].map((it) => it.value || it.innerText).join("\n"),
      selector,
    );
  }
}

async function until(what, look) {
  for (let tries = 0; tries < 2000; tries += 1) {
    const found = await look();
    if (found) return found;
    await sleep(30);
  }
  return assert.fail(`${what} never came`);
}
