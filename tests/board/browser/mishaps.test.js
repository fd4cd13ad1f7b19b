// Honest players with bad luck: a lost browser, a seat that is taken, and a club that stops.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { ON_DISK, visitor } from "./alone.js";
import { PHONE, clubTest } from "./club.js";

/** A club that serves the page, and the link of a game there that Alice has started. */
async function invited(club, ...options) {
  club.pageFile = fileURLToPath(ON_DISK);
  const { server, address } = await club.serve(
    "keeper",
    "club",
    "serve",
    "--dir",
    club.path("club"),
  );
  club.run("alice", "club", "use", address);
  club.run("alice", "new", "ice", "--me", "alice", "--seat", "bob", ...options);
  return { server, link: club.run("alice", "send", "--link").trim() };
}

async function seated(club, name, link, seat, options) {
  const player = await visitor(club, name, { address: link, ...options });
  await player.field("Your seat").selectOption(seat);
  await player.click("Join");
  await player.toPresent();
  return player;
}

clubTest(
  "the words and the last link restore a game, with one press to ask and one to answer",
  async (club) => {
    const alice = await visitor(club, "alice");
    await alice.start({ scenario: "open", opponent: "bob", title: "ice" });
    club.run("lost", "join", await alice.send());
    club.run(
      "lost",
      "say",
      Buffer.from(crypto.getRandomValues(new Uint8Array(8000))).toString("hex"),
    );
    club.run("lost", "send", "--file", "old.pbem", "--to", "bob");
    club.run("lost", "say", "I cross the ford.");
    club.run("lost", "send", "--file", "later.pbem");
    await alice.drop(club.path("later.pbem"));
    await alice.toPresent();
    await alice.write("I hold the hill.");
    await alice.click("Send");
    await alice.click("Copy a link");
    const link = await alice.field("Your turn as a link").inputValue();
    await alice.click("Close");

    const bob = await visitor(club, "bob", PHONE);
    await bob.click("I have played before");
    await bob.click("Use my 24 words");
    await bob.field("The 24 words").fill(club.run("lost", "key", "backup"));
    await bob.click("Restore");
    await bob.paste(`Your turn: https://www.google.com/url?q=${encodeURIComponent(link)}&sa=D`);
    await bob.shot("lacking");
    await bob.click("Ask for the missing turns");
    const request = await bob.field("Your request").inputValue();
    await bob.click("Close");
    await bob.drop(club.path("old.pbem"));
    await bob.click("Close");
    await bob.toPresent();
    assert.match(
      await bob.text(".banner.waiting"),
      /older than one that has been sent[^]*Ask for the missing turns/,
    );
    await bob.shot("behind");

    await alice.page.goto(/http\S+/.exec(request)[0]);
    await alice.button("Send the whole game").waitFor();
    await alice.shot("asked");
    await bob.drop(await alice.download("Send the whole game"));
    await bob.toPresent();
    assert.ok(await bob.has(".banner.mine"));
    await bob.page.getByText("I hold the hill.").first().waitFor({ state: "attached" });
  },
);

clubTest("the second to choose a seat is offered another", async (club) => {
  const { link } = await invited(club, "--seat", "carol");
  const carol = await visitor(club, "carol", { ...PHONE, address: link.split("#")[0] });
  await carol.paste(`Dear all,\n\nJoin us at <${link}>.\n\nAlice`);
  await carol.field("Your seat").selectOption("bob");
  await carol.click("Join");
  await carol.toPresent();
  club.run("bob", "join", link, "--me", "bob");
  club.run("bob", "send");
  await carol.page.getByText("Another player took bob first").waitFor();
  await carol.shot("taken");
  await carol.click("Join");
  await carol.page.getByText("You are carol").waitFor({ state: "attached" });
  await carol.toPresent();
  await carol.write("Good luck to all.");
  await carol.click("Send");
  await carol.click("Send");
  assert.match(club.run("alice", "fetch"), /carol[^]*Good luck to all/);
});

clubTest(
  "a join goes through though another has come since the page showed the game",
  async (club) => {
    const { link } = await invited(club, "--seat", "carol", "--together");
    const carol = await seated(club, "carol", link, "carol");
    await carol.click("Send");
    // A hidden page does not listen to the club, so only Send finds what has come.
    await carol.page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
    await carol.page
      .waitForResponse((response) => response.request().method() === "POST", { timeout: 15_000 })
      .catch(() => {});
    club.run("bob", "join", link, "--me", "bob");
    club.run("bob", "send");
    await carol.click("Send");
    assert.equal(await carol.has(".trouble"), false);
    assert.match(club.run("alice", "fetch"), /carol's answer/);
  },
);

clubTest(
  "a club's page opens though the club has stopped, hangs or is behind a proxy that says 502",
  async (club) => {
    const { server, link } = await invited(club);
    const bob = await seated(club, "bob", link, "bob");
    await bob.click("Send");
    await bob.click("Send");
    await bob.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    club.run("alice", "fetch");
    await club.stop(server);
    const reopen = async () => {
      await bob.page.goto("about:blank");
      await bob.page.goto(`${link.split("#")[0]}#ice`);
      await bob.page.getByText("The club is down.").waitFor();
    };
    await reopen();
    await bob.shot("down");
    let answer;
    club.server = createServer((_, response) => answer(response));
    await once(club.server.listen(Number(new URL(link).port), "127.0.0.1"), "listening");
    for (answer of [
      () => {},
      (response) => response.end("<p>Back soon"),
      (response) => response.writeHead(502).end(),
    ])
      await reopen();
    club.server.closeAllConnections();

    club.run("alice", "resign");
    writeFileSync(club.path("last.txt"), club.run("alice", "send", "--text"));
    await bob.drop(club.path("last.txt"));
    await bob.page.locator(".banner.over").waitFor();
    club.errors = club.errors.filter((error) => !/net::ERR_|502|CORS/.test(error));
  },
);
