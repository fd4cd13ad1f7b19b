// Choosing a seat, withdrawing from it, and putting a game away.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { clubTest } from "./club.js";

function invite(club) {
  club.run("alice", "new", "ice", "--me", "alice", "--seat", "bob", "--seat", "carol");
  club.run("alice", "send", "--file", "invitation.pbem");
  return club.path("invitation.pbem");
}

clubTest("a seat is preselected only for a key of its name", async (club) => {
  const invitation = invite(club);
  for (const [name, keyName, expected] of [
    ["carol", "Carol", "carol"],
    ["dave", "Dave", ""],
    ["nobody", null, ""],
  ]) {
    if (keyName) club.run(name, "key", "new", keyName);
    const player = await club.player(name);
    await player.drop(invitation);
    assert.equal(await player.field("Your seat").inputValue(), expected);
    await player.click("Join");
    assert.equal(await player.has("dialog"), !expected, "nobody joins without a seat");
  }
});

clubTest(
  "a join is withdrawn until it is sent, and then the game can be put away and brought back",
  async (club) => {
    const [invitation, carol] = [invite(club), await club.player("carol")];
    const join = async (seat) => {
      await carol.drop(invitation);
      await carol.field("Your seat").selectOption(seat);
      await carol.click("Join");
      await carol.toPresent();
      assert.match(await carol.text(".bar"), new RegExp(`You are ${seat}`));
    };
    const leave = async (label) => {
      await carol.click(label);
      await carol.click(label);
      await carol.page.locator(".empty").waitFor();
    };
    await join("carol");
    await leave("Do not join");
    await join("bob");
    const sent = readFileSync(await carol.send(), "utf8");
    assert.equal(await carol.button("Do not join").count(), 0);

    await carol.page.getByRole("link", { name: "My games" }).click();
    await leave("Put away");
    assert.equal(club.read("carol/logs/ice.pbem"), sent);
    await carol.page.getByText("Games put away").click();
    await carol.click("Bring back");
    await carol.page.getByRole("link", { name: "ice" }).click();
    await carol.toPresent();
    assert.match(await carol.text(".bar"), /You are bob/);
  },
);
