//! Seven players, who join at once and give their orders at once.

use crate::support::{Circle, Player};

const POWERS: [&str; 7] = ["austria", "england", "france", "germany", "italy", "russia", "turkey"];

/// Each answers in another way, and the creator takes the replies last first.
fn seat(circle: &Circle, creator: &Player, others: &[&str]) {
    creator.ok("send --file invitation.pbem");
    creator.ok("send --file invitation.pbem").says("Nothing new was signed");
    for (name, way) in others.iter().zip(["--file -", "--text", "--eml -", "--link"].iter().cycle())
    {
        let player = circle.player(name).with_env("PBEM_PAGE", "https://example.org/pbem");
        player.ok(&format!("join invitation.pbem --me {name}")).says("joins at once");
        circle.write(&format!("{name}.reply"), player.ok(&format!("send {way}")).out);
        player.ok("status").says("You have done your part");
    }
    for name in others.iter().rev() {
        creator.ok(&format!("receive {name}.reply")).says(&format!("Received: {name}'s answer"));
    }
    creator.ok("send --file seated.pbem");
    for name in others {
        circle.player(name).ok("receive seated.pbem").never("your part");
    }
}

fn seats(names: &[&str]) -> String {
    names.iter().map(|name| format!(" --seat {name}")).collect()
}

#[test]
fn seven_join_and_play_a_round_with_one_of_them_silent() {
    let circle = Circle::new();
    let gm = circle.player("gm");
    gm.ok(&format!("new europe --me gm:referee --together{}", seats(&POWERS)));
    seat(&circle, &gm, &POWERS);
    // The silent one has the move.
    for name in &POWERS[1..] {
        circle.player(name).ok(&format!("orders {name} attacks"));
        circle.write(&format!("orders/{name}.txt"), circle.player(name).ok("send --text").out);
    }
    let france = circle.player("france");
    france.ok("orders france holds");
    france.ok("send --file orders/again.pbem").says("revised orders");
    france.exits(2, "say hello").says("it is austria's move");
    circle.player("italy").ok("receive orders").never("attacks");
    gm.ok("receive orders").says("pbem rule close");
    gm.ok("rule close").says("austria gives no orders in round 1");
    let news = gm.mail("round.pbem", &circle.player("austria"));
    news.says("> france holds").never("france attacks").says("> turkey attacks");
    gm.ok("verify").says("austria gives no orders").says("6 secrets, 6 revealed");

    gm.ok("receive orders/again.pbem").says("nothing new");
    circle.player("austria").ok("orders austria is back");
    circle.player("austria").mail("late.pbem", &gm).says("austria's orders for round 2");
    gm.ok("rule result italy");
    gm.ok("send --file end.pbem").says("A win for italy, by the referee's ruling");
}

#[test]
fn without_a_referee_a_round_takes_two_exchanges() {
    let circle = Circle::new();
    let (austria, others) = (circle.player("austria"), &POWERS[1..]);
    austria.ok(&format!("new europe --me austria --together{}", seats(others)));
    seat(&circle, &austria, others);
    austria.ok("orders austria attacks");
    for exchange in ["orders", "reveals"] {
        std::fs::create_dir(circle.path(exchange)).unwrap();
        for name in others {
            let player = circle.player(name);
            player.ok(&if exchange == "orders" {
                format!("orders {name} attacks")
            } else {
                "receive round.pbem".to_owned()
            });
            player.ok(&format!("send --file {exchange}"));
        }
        austria.ok(&format!("receive {exchange}"));
        austria.ok("send --file round.pbem");
    }
    circle.player("judge").ok("verify round.pbem").says("7 secrets, 7 revealed");
}

#[test]
fn a_reveal_binds_its_signer_to_the_close_that_he_saw() {
    let circle = Circle::new();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| circle.player(name));
    alice.ok("new ice --me alice --seat bob --seat carol --together");
    seat(&circle, &alice, &["bob", "carol"]);
    for player in [&bob, &carol] {
        player.ok("orders hold");
        player.mail(&format!("{}.pbem", player.home.file_name().unwrap().display()), &alice);
    }
    let (twin, log) = (alice.twin("twin"), bob.log("ice"));
    alice.ok("orders left");
    alice.mail("first.pbem", &bob);
    bob.ok("send --file reveal.pbem");
    twin.ok("orders right");
    twin.ok("send --file second.pbem");
    bob.exits(1, "receive second.pbem").says("alice signed two different events");
    std::fs::write(bob.home.join("logs/ice.pbem"), log).unwrap();
    bob.exits(2, "orders again").says("older than one that has been sent");
}

#[test]
fn a_forged_slip_or_a_second_taker_is_not_held() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    alice.ok("new ice --me alice --seat bob --seat carol --together");
    alice.ok("send --file 1.pbem");
    for name in ["bob", "eve"] {
        circle.player(name).ok("join 1.pbem --me bob");
        circle.player(name).ok(&format!("send --file {name}.pbem"));
    }
    circle.write(
        "forged.pbem",
        circle.read("bob.pbem").replace("\"by\":\"bob\"", "\"by\":\"carol\""),
    );
    alice.exits(2, "receive forged.pbem").says("not signed by the key").says("accuses nobody");
    alice.ok("receive bob.pbem");
    alice.ok("receive eve.pbem").says("answered first for the seat bob");
    alice.ok("send --file 2.pbem").says("Waiting for carol to join");
    circle.player("eve").exits(2, "receive 2.pbem").says("another player has taken bob");
}
