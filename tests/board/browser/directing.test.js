// A tournament, directed from the board that pbem serves, and another from the page alone.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { ON_DISK, visitor } from "./alone.js";
import { clubTest } from "./club.js";
import { writeModule } from "./module.js";

/** Set SHOTS to a folder, to look at the page. */
async function shoot({ page }, name) {
  if (!process.env.SHOTS) return;
  for (const [width, height] of [
    [390, 844],
    [1366, 768],
  ]) {
    await page.setViewportSize({ width, height });
    await page.screenshot({ path: `${process.env.SHOTS}/${name}-${width}.png`, fullPage: true });
  }
}

clubTest(
  "a director pairs a round, awards a game, and publishes a site that verifies",
  async (club) => {
    const names = ["ann", "ben", "cy"];
    for (const name of [...names, "dora"]) club.run(name, "key", "new", name);
    for (const name of names) club.run(name, "key", "export", `${name}.card`);
    const dora = await club.player("dora");
    await dora.drop(...names.map((name) => club.path(`${name}.card`)));
    await dora.click("Close");
    await dora.click("Direct a tournament");
    await dora.field("Title").fill("Spring");
    await dora.field("Scenario").selectOption("rebellion");
    await dora.click("Open");
    await dora.click("Next round");
    await dora.page.getByText("Choose a pairing or the bye myself").click();
    await dora.field("Bye").selectOption("cy");
    const unpack = (zip, folder) => execFileSync("unzip", ["-q", zip, "-d", club.path(folder)]);
    unpack(await dora.download("Start"), "out");
    assert.match(club.run("ann", "verify", "out"), /1 game/);
    assert.match(
      await dora.text("main"),
      /Waiting for (ann and ben|ben and ann) to join[^]*Bye: cy/,
    );

    await dora.click("Award");
    await dora.field("Winner").selectOption("ann");
    await dora.field("Your reasons").fill("Ben <b>never</b> came.");
    await dora.click("Award");
    const rows = await dora.page.locator("main tr").allInnerTexts();
    assert.deepEqual(
      rows.slice(1).map((row) => row.split("\t").slice(1, 3).join(" ")),
      ["cy 1", "ann 1", "ben 0"],
    );

    const site = await dora.download("Publish");
    unpack(site, "site");
    assert.deepEqual(
      club.verify("site").players.map(({ points }) => points),
      [1, 1, 0],
    );
    const stranger = await club.page();
    await stranger.goto(`file://${club.path("site/index.html")}`);
    assert.equal(await stranger.locator("q").innerText(), "Ben <b>never</b> came.");

    // Dora loses her home, and keeps her words.
    writeFileSync(club.path("words.txt"), club.run("dora", "key", "backup"));
    club.run("again", "key", "restore", "words.txt");
    const again = await club.player("again");
    await again.drop(site);
    await again.page.getByText("You direct `spring`, with 1 round and 1 of its 1 game.").waitFor();
    await again.click("Close");
    await again.page.getByRole("link", { name: "spring", exact: true }).click();
    await again.page.getByText("Bye: cy").waitFor();
  },
);

clubTest("a director's own scenario keeps its picture", async (club) => {
  const names = ["ann", "ben"];
  for (const name of [...names, "dora"]) club.line(name, `key new ${name}`);
  for (const name of names) club.line(name, `key export ${name}.card`);
  const map = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"/>';
  writeFileSync(club.path("map.svg"), map);
  writeFileSync(
    club.path("own.toml"),
    'rules = "table"\nsides = ["red", "blue"]\nmaps = [{ name = "Field", picture = "map.svg" }]',
  );
  const dora = await club.player("dora");
  await dora.drop(...names.map((name) => club.path(`${name}.card`)));
  await dora.click("Close");
  await dora.click("Direct a tournament");
  await dora.field("Title").fill("Spring");
  await dora
    .field("Or a module or scenario file")
    .setInputFiles(["own.toml", "map.svg"].map((file) => club.path(file)));
  await dora.settle();
  await dora.click("Open");
  await dora.click("Next round");
  await dora.download("Start");
  club.line("dora", "show --game spring-r1-1 --picture table.svg");
  assert.ok(club.read("table.svg").includes(btoa(map)));
});

clubTest("nine play a double elimination with bids, and a stranger judges it", async (club) => {
  const names = ["ann", "ben", "cy", "di", "ed", "fay", "gus", "hal", "ivy"];
  const homes = Object.fromEntries(names.map((name) => [name, name]));
  const run = (name, line) => club.line(homes[name], line);
  const makeKey = (name) =>
    [`key new ${name}`, `key export ${homes[name]}.card`].map((it) => run(name, it));
  names.forEach(makeKey);
  const rows = names.map((name, place) => `${name},${name}@example.org,${6000 - 100 * place}`);
  writeFileSync(club.path("players.csv"), ["Name,Email,AREA", ...rows.reverse()].join("\n"));
  writeModule(club);

  const dora = await visitor(club, "dora", { address: ON_DISK.href });
  await dora.drop(...names.map((name) => club.path(`${name}.card`)));
  await dora.click("Close");
  await dora.more();
  await dora.click("Direct a tournament");
  await dora.field("Title").fill("East");
  await dora.field("System").selectOption("Double elimination");
  await dora.field("Or a module or scenario file").setInputFiles(club.path("east.vmod"));
  await dora.field("A draw is").selectOption("A win for russians");
  await dora.field("Sides").selectOption("By open bids");
  await dora.field("Ratings and addresses").setInputFiles(club.path("players.csv"));
  await shoot(dora, "opening");
  await dora.click("Open");

  /** Gives each game's file and players, with the better seed first. */
  const mailOut = async (button) => {
    rmSync(club.path("out"), { recursive: true, force: true });
    execFileSync("unzip", ["-q", await dora.download(button), "-d", club.path("out")]);
    return readdirSync(club.path("out")).map((name) => {
      const [, game, ...players] = /(.*)-for-(\w+)-and-(\w+)/.exec(name);
      return { file: `out/${name}`, game, players: players.sort() };
    });
  };
  const play = (name, game, file, ...lines) => {
    if (file) run(name, `receive ${file}`);
    for (const line of lines) club.run(homes[name], ...line, "--game", game);
    run(name, `send --game ${game} --file ${game}-${homes[name]}.pbem`);
    return `${game}-${homes[name]}.pbem`;
  };
  const award = async (game, winner, why, button = "Award") => {
    const row = dora.page.locator(".listed", { hasText: `${game},` });
    await row.getByRole("button", { name: button }).click();
    await dora.field("Winner").selectOption(winner);
    await dora.field("Your reasons").fill(why);
    await dora.click("Award");
  };
  /** Seats the players, and has the first to move win the bidding. */
  const begin = async (games) => {
    const joins = games.flatMap(({ file, game, players }) =>
      players.map((name) => {
        run(name, `join ${file}`);
        return play(name, game);
      }),
    );
    await takeIn(joins);
    const begun = (await mailOut("Send what I owe")).filter((it) =>
      games.some(({ game }) => game === it.game),
    );
    return begun.map(({ file, game, players }) => {
      const first = club.verify(file).next;
      const sent = play(first, game, file, ["do", "role germans for 2 VP"]);
      return { game, players, first, second: players.find((it) => it !== first), sent };
    });
  };
  const takeIn = async (files) => {
    await dora.drop(...files.map((file) => club.path(file)));
    await dora.page.keyboard.press("Escape");
  };
  /** The worse seed resigns. */
  const finish = ({ game, players: [winner, loser], second, sent }) => {
    const before = loser === second ? sent : play(second, game, sent, ["do", "role russians"]);
    const resigned = play(loser, game, before, ["resign"]);
    return club.verify(resigned).finished ? resigned : play(winner, game, resigned);
  };
  const nextRound = async (closes) => {
    await dora.click("Next round");
    if (closes) await dora.field("Closing date").fill(closes);
    return (await mailOut("Start")).filter(({ file }) => !club.verify(file).outcome);
  };

  // The two lowest seeds open it, and Ivy never comes.
  const [opener, ...others] = await nextRound();
  assert.deepEqual([opener.players, others], [["hal", "ivy"], []]);
  await award(opener.game, "ivy", "A slip of the hand.");
  await award(opener.game, "hal", "Ivy never came.", "Correct");
  assert.match(await dora.text(".listed"), /awarded to hal[^]*hal@example.org[^]*by your word/);
  assert.equal(club.verify((await mailOut("Send what I owe"))[0].file).outcome.winner, "hal");

  // One game outlasts its round, in one a key is lost, and in one a player rolls twice.
  const [slow, lost, forked, ...rest] = await begin(await nextRound("2020-01-01"));
  homes[lost.second] = "found";
  makeKey(lost.second);
  const versions = ["twin", forked.second].map((home) => {
    if (home === "twin") cpSync(club.path(forked.second), club.path(home), { recursive: true });
    homes[forked.second] = home;
    return play(forked.second, forked.game, forked.sent, ["roll", "d6", "--for", "combat"]);
  });
  const answered = play(forked.first, forked.game, versions[0]);
  await takeIn([slow.sent, lost.sent, answered, ...rest.map(finish)]);
  await dora.click("A player's new key");
  await dora.field("Player").selectOption(lost.second);
  await dora.field("His new calling card").setInputFiles(club.path("found.card"));
  await dora.click("Use this key");
  const reseated = (await mailOut("Send what I owe")).find(({ game }) => game === lost.game);
  await takeIn([finish({ ...lost, sent: reseated.file }), versions[1]]);
  await dora.open(forked.game);
  await dora.click("Substitute");
  assert.equal(await dora.field("Seat").inputValue(), "");
  await dora.click("Close");
  await dora.click("Compare the versions");
  assert.match(await dora.text("main h2"), new RegExp(`^Forked.* ${forked.second} signed two`));
  await dora.page.goto(`${dora.address}#tournament=east`);
  const open = dora.page.locator(".listed", { hasText: `${slow.game},` });
  assert.match(await open.innerText(), /due for adjudication[^]*germans for 2 VP[^]*Time used/);
  await shoot(dora, "directing");
  await award(slow.game, slow.players[0], "The other played slower.");
  await award(forked.game, forked.first, "He rolled twice.");

  while (!(await dora.has("main h2"))) await takeIn((await begin(await nextRound())).map(finish));
  const ending = await dora.text("main h2");
  assert.equal(ending, "The tournament is over, and ann has won it.");
  await shoot(dora, "over");
  const site = await dora.download("Publish with art");

  const judge = await visitor(club, "judge", { address: ON_DISK.href });
  await judge.drop(site);
  await judge.click("Check a game");
  const finding = await judge.text("main");
  assert.match(finding, /^Sound: the site is as the director signed it[^]*ann has won it/);
  assert.match(finding, /then awarded to hal[^]*has had a new key[^]*He rolled twice/);
  await shoot(judge, "site");
  await judge.page.getByRole("link", { name: "Back" }).click();
  await judge.choose(
    "Check a game",
    [answered, versions[1]].map((file) => club.path(file)),
  );
  await judge.page.getByText(`${forked.second} signed two different versions`).first().waitFor();
  await shoot(judge, "finding");
  await judge.click("See them side by side");
  await judge.page.locator(".versions .viewer[data-at]").nth(1).waitFor();
  assert.equal(await judge.page.getByText("Dice were rolled in event").count(), 1);
  await shoot(judge, "versions");
  const proof = await judge.download("Download the proof");
  assert.throws(
    () => club.verify(proof),
    ({ stdout }) => JSON.parse(stdout).by === forked.second,
  );
  assert.match(
    readFileSync(await judge.download("Download the finding"), "utf8"),
    /signed two different versions/,
  );

  // The site has its art once, and shows it where no script runs.
  execFileSync("unzip", ["-q", site, "-d", club.path("site")]);

  const reader = await club.page({ javaScriptEnabled: false });
  await reader.goto(`file://${club.path("site/index.html")}`);
  await reader.getByRole("link", { name: "1-0" }).last().click();
  assert.ok((await reader.locator('figure image[href^="art/"]').count()) > 0);
  writeFileSync(new URL(reader.url()), (await reader.content()).replace("A win for", "A loss for"));
  await judge.page.goto(judge.address);
  await judge.settle();
  await judge.more();
  await judge.choose("Check a folder of games", club.path("site"));
  await judge.page.getByText(/^east-r.*html has been changed since/).waitFor();
});
