// A whole refereed game between a page in Safari's engine and `pbem`.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { PASSPHRASE, publish } from "./alone.js";
import { clubTest } from "./club.js";
import { layoutFaults } from "./layout.js";
import { WebKit } from "./webkit.js";

const [TABLET, PHONE] = [
  [820, 1100],
  [375, 667],
];

async function paste(page, text) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(
      Object.assign(new Event("paste", { bubbles: true }), { clipboardData }),
    );
  }, text);
  await page.settle();
  if (await page.text(".banner.past"))
    await page.evaluate(() => document.querySelector(".banner.past button")?.click());
  await page.settle();
}

async function join(page, invitation) {
  await page.find("//main");
  await paste(page, invitation);
  await page.press("Join");
  for (const field of ["New passphrase", "The same again"]) await page.type(field, PASSPHRASE);
  await page.click("Save");
  await page.click("Send");
  await page.send(`${await page.find("//dialog//input")}/click`, {});
  await page.click("Go on");
  await page.click("Close");
}

async function dragAcrossTheTable(page) {
  const [x, y] = await page.evaluate(() =>
    [innerWidth / 2, document.querySelector(".picture").getBoundingClientRect().top + 20].map(
      Math.round,
    ),
  );
  const moves = [
    [x - 200, y],
    [x, y + 200],
    [x + 200, y + 400],
  ].map(([x, y]) => ({ type: "pointerMove", x, y }));
  const actions = [
    moves[0],
    { type: "pointerDown", button: 0 },
    ...moves.slice(1),
    { type: "pointerUp", button: 0 },
  ];
  await page.send("actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  assert.equal(await page.evaluate(() => String(getSelection())), "");
}

/** WebKit's own window is wider than a phone, so the page is put in a frame of that size. */
async function faultsOnAPhone(page) {
  const address = await page.evaluate(() => location.href);
  const [first, { handle }] = [
    await page.send("window"),
    await page.send("window/new", { type: "tab" }),
  ];
  await page.send("window", { handle });
  await page.send("url", { url: new URL("icon.png", address).href });
  await page.evaluate(
    (src, [width, height]) =>
      document.body.replaceChildren(
        Object.assign(document.createElement("iframe"), { src, width, height }),
      ),
    address,
    PHONE,
  );
  await page.send("frame", { id: 0 });
  await page.type("Passphrase", PASSPHRASE);
  await page.press("Unlock");
  await page.find("//*[@data-at]");
  await page.settle();
  const faults = await page.evaluate(layoutFaults);
  await fetch(`${page.address}/window`, { method: "DELETE" });
  await page.send("window", { handle: first });
  return faults;
}

clubTest("a tablet plays the Rebellion to its end", async (club) => {
  const alice = (line) => club.line("alice", line);
  await publish(club);
  alice("new walls --scenario rebellion --me alice:romans --seat bob");
  const page = await WebKit.open(club.path("webkit"));
  try {
    await page.resize(...TABLET);
    await page.send("url", { url: club.site });
    await join(page, alice("send --text"));
    for (let mails = 0; !JSON.parse(alice("verify walls --json")).finished; mails += 1) {
      if (
        await page.evaluate(() =>
          [...document.querySelectorAll("button:enabled")].some(
            (it) => it.textContent === "Suggest",
          ),
        )
      )
        await page.click("Suggest");
      if (mails === 2) await dragAcrossTheTable(page);
      if (mails === 2) assert.deepEqual(await faultsOnAPhone(page), []);
      await page.click("Send");
      await page.click("Copy as text");
      writeFileSync(club.path("turn.txt"), await page.text("textarea.block"));
      await page.click("Close");
      alice("receive turn.txt");
      if (JSON.parse(alice("verify walls --json")).next === "alice") alice("bot");
      await paste(page, alice("send --game walls --text"));
    }
    const { verdict, outcome } = JSON.parse(alice("verify walls --json"));
    assert.equal(verdict, "sound");
    assert.ok((await page.text(".banner")).includes(outcome.text));
  } finally {
    await page.close();
  }
});
