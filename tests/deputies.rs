//! A home that has only a deputy's keys.

use crate::support::Circle;

#[test]
fn a_deputy_answers_each_ask_once_and_does_nothing_else() {
    let circle = Circle::new();
    let ((alice, bob), spare) = (circle.pair("open"), circle.player("spare"));
    bob.exits(2, "deputy export bob.deputy").says("no deputy");
    bob.ok("deputy appoint");
    bob.ok("seal plan 'left hook'");
    bob.mail("1.pbem", &alice).says("bob lets another computer roll");
    bob.ok("deputy export bob.deputy");
    spare.ok("deputy import bob.deputy").says("answers for bob's dice");
    alice.exits(2, "deputy import bob.deputy").says("a home of its own");

    alice.ok("roll 2d6");
    let twin = alice.twin("twin");
    alice.ok("send --to alice --file 2.pbem");
    spare.ok("receive 2.pbem").never("left hook");
    bob.ok("receive 2.pbem").says("another computer usually rolls for you");
    assert_eq!(spare.log("ice"), bob.log("ice"));
    circle.write("3.txt", spare.ok("send --text").out);
    alice.ok("receive 3.txt").says("Your move");
    twin.ok("send --to alice --file other.pbem");
    spare.exits(1, "receive other.pbem").says("fork");

    // Pasted text must fit onto a deputy's dice, whose id its own line does not settle.
    circle.write("4.txt", alice.ok("send --text").out);
    spare.ok("receive 4.txt");
    spare.exits(2, "say hello").says("only bob's deputy");
    spare.ok("send --file 5.pbem").says("Nothing new was signed");
    bob.ok("receive 4.txt");
    bob.ok("deputy end");
    bob.ok("send --file 6.pbem").says("Another computer rolls dice for bob");
    alice.ok("receive 6.pbem");
    alice.ok("roll d6");
    alice.mail("7.pbem", &spare).says("Waiting for bob to roll");
}

#[test]
fn a_deputy_is_named_on_starting_or_in_a_slip() {
    let circle = Circle::new();
    let [alice, bob] = ["alice", "bob"].map(|name| circle.player(name));
    alice.ok("new ice --me alice --seat bob --together --deputy");
    alice.ok("send --file 1.pbem");
    bob.ok("join 1.pbem --deputy");
    bob.mail("2.pbem", &alice);
    for (name, player) in [("alice", &alice), ("bob", &bob)] {
        player.ok(&format!("deputy export {name}.deputy"));
        circle.player(&format!("for-{name}")).ok(&format!("deputy import {name}.deputy"));
    }
    alice.ok("roll d6");
    alice.mail("3.pbem", &circle.player("for-bob")).says("alice's 1d6");
}
