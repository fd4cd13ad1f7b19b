//! Blood on the Snow through the command line.

use crate::support::Circle;

#[test]
fn the_opening_is_played_by_mail_and_the_romans_learn_no_secret() {
    let circle = Circle::new();
    let (alice, bob) = (circle.player("alice"), circle.player("bob"));
    alice.ok("new ice --scenario blood-on-the-snow --me alice:romans --seat bob");
    alice.ok("send --file 1.pbem");
    bob.ok("join 1.pbem --me bob");
    bob.mail("2.pbem", &alice);
    alice.exits(2, "do cohors1 sally").says("Activation");
    alice.ok("do 'P2 patrol north; standing primus decimate off'");
    alice
        .mail("3.pbem", &bob)
        .says("Primus garrison border auxilia march 100 paces out of the north gate");
    bob.ok("do hide ribaldii 2");
    bob.mail("4.pbem", &alice).says("test the ice");
    bob.ok("show").says("The objective is ").says("RR2 (real)").says("RR1 (dummy)");
    alice.ok("show").says("The objective is secret").never("(real)").never("(dummy)");
    alice.ok("verify 4.pbem");
}
