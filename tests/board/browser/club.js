// Players at their browsers: a home, a running `pbem board` and a page each.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { chromium } from "playwright-core";

const PBEM = resolve(process.env.PBEM ?? assert.fail("name the pbem program in PBEM"));

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
export const NARROWEST = { ...PHONE, viewport: { width: 360, height: 640 } };

/** By the variable that names it, or else by its usual names. */
export function findBrowser(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const usual = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return (
    process.env[variable] ??
    usual.find(existsSync) ??
    assert.fail(`install ${names[0]}, or name it in ${variable}`)
  );
}

/**
 * A test with a club of its own. It fails if any page logs an error or breaks its security policy.
 */
export function clubTest(name, body) {
  test(name, async () => {
    const club = await Club.open();
    try {
      await body(club);
      assert.deepEqual(club.errors, []);
    } finally {
      await club.close();
    }
  });
}

export class Club {
  folder = mkdtempSync(join(tmpdir(), "pbem-browser-"));
  boards = [];
  errors = [];
  /** Commands find the stand-alone page only if a test names it. */
  pageFile = "";

  static async open() {
    return Object.assign(new Club(), {
      browser: await chromium.launch({
        executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      }),
    });
  }

  async close() {
    await this.browser.close();
    this.server?.close();
    await Promise.all(this.boards.map(this.stop));
    rmSync(this.folder, { recursive: true, force: true });
  }

  path(file) {
    return join(this.folder, file);
  }

  read(file) {
    return readFileSync(this.path(file), "utf8");
  }

  environment(name) {
    return {
      ...process.env,
      PBEM_HOME: this.path(name),
      PBEM_PASSPHRASE: undefined,
      PBEM_MAIL_PASSWORD: undefined,
      PBEM_PAGE: this.site ?? "",
      PBEM_PAGE_FILE: this.pageFile,
    };
  }

  /** Runs a command in a player's home, and gives what it prints. */
  run(name, ...words) {
    return execFileSync(PBEM, words, {
      cwd: this.folder,
      env: this.environment(name),
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** The same, for a line with no quoted words. */
  line(name, line, ...more) {
    return this.run(name, ...line.split(" "), ...more);
  }

  verify(file) {
    return JSON.parse(this.run("judge", "verify", file, "--json"));
  }

  /** A page in a browser of its own, or else another tab of `context`. */
  async page({ context, ...options } = {}) {
    context ??= await this.browser.newContext({
      viewport: { width: 1366, height: 768 },
      reducedMotion: "reduce",
      ...options,
    });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on(
      "dialog",
      (dialog) =>
        this.errors.push(`a script opened a dialog: ${dialog.message()}`) && dialog.dismiss(),
    );
    return page;
  }

  /** Starts a server on any free port, and gives the address that it prints. */
  async serve(name, ...words) {
    const server = spawn(PBEM, [...words, "--port", "0"], {
      env: this.environment(name),
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.boards.push(server);
    return { server, address: (await once(createInterface(server.stdout), "line"))[0] };
  }

  stop(server) {
    return server.kill() && once(server, "exit");
  }

  /** Starts a player's board, and opens its home page. */
  async player(name, options) {
    const { address } = await this.serve(name, "board", "--no-open");
    const player = new Player(this, name, await this.page(options), address);
    await player.page.goto(address);
    await player.page.locator(".home").waitFor();
    return player;
  }

  /**
   * Has two players take turns until `isEnough`, and gives the game's name. The dice are real and
   * may end a game too soon, and then they start another.
   */
  async playUntil(isEnough, [host, guest], invitation, takeTurn) {
    for (const title of ["first", "second", "third"]) {
      await host.invite(guest, { ...invitation, title });
      for (
        let [mover, other] = [guest, host];
        !(await mover.has(".banner.over"));
        [mover, other] = [other, mover]
      ) {
        assert.ok(await mover.has(".banner:is(.mine, .unsent)"));
        if (await mover.has(".banner.mine")) await takeTurn(mover);
        await mover.sendTo(other);
        assert.ok(await mover.has(".banner:is(.waiting, .over)"));
        if (await isEnough()) return title;
      }
      for (const { page } of [host, guest])
        await page.getByRole("link", { name: "My games" }).click();
    }
    return assert.fail("three whole games were not enough");
  }
}

export class Player {
  /** The body of every answer that the page has been sent. */
  received = [];

  constructor(club, name, page, address) {
    Object.assign(this, { club, name, page, address });
    page.on("response", (response) => this.received.push(response.text().catch(() => "")));
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" }).last();
  }

  async click(name) {
    await this.button(name).click();
    await this.settle();
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true }).last();
  }

  /** Waits until the page has all that it has asked for. */
  async settle() {
    await this.page.waitForFunction(
      () => document.documentElement.dataset.asking === "0" && document.body.ariaBusy !== "true",
    );
  }

  /** Set SHOTS to a folder, to look at the page. */
  async shot(name) {
    if (process.env.SHOTS) await this.page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });
  }

  async write(text, file) {
    await this.click("Write my moves");
    await this.field("Your moves or comments").fill(text);
    if (file) await this.field("Files that go with them").setInputFiles(file);
    await this.click("Add to my turn");
  }

  async paste(text) {
    if (await this.has(".welcome")) await this.click("I have an invitation");
    await this.click("Paste text");
    await this.field("The text of the mail").fill(text);
    await this.click("Open it");
  }

  text(selector) {
    return this.page.locator(selector).first().innerText();
  }

  async has(selector) {
    return (await this.page.locator(selector).count()) > 0;
  }

  /** Goes from a newcomer's first screen to the whole home page. */
  async more() {
    if (await this.has(".welcome")) await this.click("More choices");
  }

  /** Brings in an exported zip. */
  async importGames(zip) {
    await this.drop(zip);
    await this.click("Bring them in");
  }

  async open(game) {
    await this.page.goto(`${this.address}#${game}`);
    await this.toPresent();
  }

  async start({ scenario, side, opponent, title }) {
    await this.click("Start a game");
    await this.field("Scenario").selectOption(scenario);
    await this.settle();
    if (title) await this.field("Title").fill(title);
    await this.field("Your name").fill(this.name);
    if (side) await this.field("Your side").selectOption(side);
    if (opponent) await this.field("Player 2").fill(opponent);
    else await this.field("Against").selectOption("bots");
    await this.click("Start");
    await this.toPresent();
  }

  /** Starts a game, and has another player join from the invitation. */
  async invite(guest, game) {
    await this.start({ ...game, opponent: guest.name });
    await guest.drop(await this.send());
    await guest.click("Join");
    await guest.toPresent();
  }

  /** Presses Send, and gives the path of the downloaded log. */
  async send() {
    await this.click("Send");
    const path = await this.download("Download the file");
    await this.page.locator("dialog").waitFor({ state: "detached" });
    return path;
  }

  /** Presses a button, and gives the path of the file that it saves. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    const path = this.club.path(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async choose(name, path) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.button(name).click(),
    ]);
    await chooser.setFiles(path);
    await this.settle();
  }

  /** Drops files on the page, as from a mail program. */
  async drop(...paths) {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of files)
          transfer.items.add(
            new File([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], name),
          );
        return transfer;
      },
      paths.map((path) => [basename(path), readFileSync(path, "latin1")]),
    );
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
    await this.settle();
  }

  async sendTo(other) {
    const path = await this.send();
    await other.drop(path);
    await other.toPresent();
    return path;
  }

  /** Skips any playback. */
  async toPresent() {
    await this.settle();
    await this.page.locator(".viewer[data-at]").waitFor();
    await this.settle();
    await this.page.keyboard.press("End");
    await this.page.locator(".banner:not(.past)").waitFor();
    await this.settle();
  }

  /** Where a piece is on the screen. */
  async where(unit) {
    const { x, y, width, height } = await this.page.locator(`[data-unit="${unit}"]`).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  /** Where a spot of the picture is on the screen, after zooming out if it is not there. */
  async onScreen(spot) {
    for (const isWhole of [false, true]) {
      const { x, y, isSeen } = await this.page.evaluate(([x, y]) => {
        const picture = document.querySelector(".picture");
        const point = new DOMPoint(x, y).matrixTransform(
          picture.querySelector(".marks").getScreenCTM(),
        );
        return {
          x: point.x,
          y: point.y,
          isSeen: picture.contains(document.elementFromPoint(point.x, point.y)),
        };
      }, spot);
      if (isSeen || isWhole) return [x, y];
      await this.click("Whole table");
    }
  }

  /** The middle of each outline of a mark, in the picture's coordinates. */
  async marked(mark) {
    const outlines = ((await this.page.locator(`.mark.${mark}`).getAttribute("d")) ?? "")
      .split("Z")
      .filter(Boolean);
    return outlines.map((outline) => {
      const corners = outline
        .slice(1)
        .split("L")
        .map((corner) => corner.split(/[ ,]/).map(Number));
      return [0, 1].map(
        (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length,
      );
    });
  }

  async clickAt(spot) {
    await this.page.mouse.click(...(await this.onScreen(spot)));
    await this.settle();
  }

  /** Points at a spot, and gives what the tip says that a click would do. */
  async pointAt(spot) {
    await this.page.mouse.move(...(await this.onScreen(spot)));
    return this.tip();
  }

  /** Empty where there is none, as over one of the player's own pieces. */
  async tip() {
    await this.settle();
    return (await this.page.locator(".tip").isVisible()) ? this.text(".tip") : "";
  }

  /** Drags from one place on the screen to another, and gives what the tip said before the drop. */
  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 3 });
    const tip = await this.tip();
    await mouse.up();
    await this.settle();
    return tip;
  }

  /** Chooses from a piece's own menu, and then from each sub-menu. */
  async menu(unit, ...entries) {
    await this.page.mouse.click(...(await this.where(unit)), { button: "right" });
    await this.chooseFromMenu(...entries);
  }

  async chooseFromMenu(...entries) {
    for (const hasText of entries) {
      const items = this.page.locator("[role=menu]").last().locator("[role^=menuitem]");
      await items.filter({ hasText }).first().click();
    }
    await this.settle();
  }

  /** Puts a finger down on the first place, and takes it through the others once `restFor` shows. */
  async touch([first, ...rest], restFor) {
    const session = await this.page.context().newCDPSession(this.page);
    const send = (type, ...places) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: places.map(([x, y]) => ({ x, y })),
      });
    await send("touchStart", first);
    if (restFor) await this.page.locator(restFor).first().waitFor({ state: "attached" });
    for (const place of rest) await send("touchMove", place);
    await send("touchEnd");
    await this.settle();
  }

  /** What the unsent turn does. */
  drafted() {
    return this.page
      .locator(".draft .line")
      .evaluateAll((lines) =>
        lines.map((line) =>
          [...line.childNodes].map((it) => (it.hidden ? "" : it.textContent)).join(""),
        ),
      );
  }

  async turn() {
    return Number(/Turn (\d+)/.exec(await this.text(".bar .clock"))?.[1] ?? 0);
  }
}
