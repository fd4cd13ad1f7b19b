//! A link or a text that holds only the latest events, given to a home that lacks the rest.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::wrappings::quoted;
use super::*;

const PAGE: &str = "https://page.example/";

/// Bob has lost all but his words. `old.pbem` has his move in it, and `link.txt` is Alice's answer
/// to that move, in a game that has grown too long for a link.
fn bob_is_restored() -> (Circle, Player, Player) {
    let circle = Circle::new();
    let (alice, lost) = circle.pair("open");
    let alice = alice.with_env("PBEM_PAGE", PAGE);
    lost.mail("2.pbem", &alice);
    let noise = (0..200).map(|it: u32| BASE32_NOPAD.encode(&Sha256::digest(it.to_le_bytes())));
    alice.ok(&format!("say {}", noise.collect::<String>()));
    alice.mail("old.pbem", &lost);
    lost.ok("say 'I cross the ford'");
    lost.mail("4.pbem", &alice);
    alice.ok("say 'I hold the hill'");
    circle.write("link.txt", alice.ok("send --link").out);
    circle.write("words.txt", lost.ok("key backup").out);
    let bob = circle.player("laptop").with_env("PBEM_PAGE", PAGE);
    bob.ok("key restore words.txt");
    (circle, alice, bob)
}

#[test]
fn the_words_and_the_last_link_restore_a_game_through_one_request() {
    let (circle, alice, bob) = bob_is_restored();
    let request = format!("{PAGE}#lack={:.32}", standing(&alice)["game"].as_str().unwrap());
    bob.exits(2, "receive link.txt").says(&request);

    let reply = format!("Sorry!\n{request}\n\n{}", quoted(&circle.read("link.txt"), "> "));
    for asking in [&request, &reply] {
        circle.write("request.txt", asking);
        alice.ok("receive request.txt").says("pbem send --again --game ice");
    }
    circle.player("carol").exits(2, "receive request.txt");
    alice.ok("send --again --link").says("too long for a link").says("Wrote");
    circle.write("answer.txt", alice.ok("send --again --text").out + &quoted(&reply, "> "));
    bob.ok("receive answer.txt").says("I hold the hill").says("Your move").never("asks for");
    assert_eq!(bob.log("ice"), alice.log("ice"));
}

#[test]
fn an_older_file_is_not_signed_on_while_a_later_link_is_held() {
    let (circle, alice, bob) = bob_is_restored();
    let [file_first, at_once, joiner] = ["a", "b", "c"].map(|name| bob.twin(name));
    bob.exits(2, "receive link.txt");
    bob.ok("receive old.pbem").says("#lack=").never("Your move");
    file_first.ok("receive old.pbem").says("Your move");
    file_first.exits(2, "receive link.txt");
    for file in ["old.pbem", "link.txt"] {
        circle.write(&format!("downloads/{file}"), circle.read(file));
    }
    at_once.exits(2, "receive downloads");
    joiner.exits(2, "receive link.txt");
    joiner.ok("join 1.pbem --me bob").never("Your move");
    for player in [&bob, &file_first, &at_once, &joiner] {
        player.exits(2, "say again").says("older than one that has been sent");
        player.exits(2, "send");
    }

    bob.ok("receive 4.pbem").says("I hold the hill").says("Your move");
    bob.mail("6.pbem", &alice);
    at_once.ok("receive --settle old.pbem").says("Your move");
    at_once.exits(2, "receive downloads");
    at_once.ok("say 'We agreed to play it again'");
}

/// A link such as anyone could make.
fn link_of(game: &Value, events: &str) -> String {
    let mut payload = hex::decode(game.as_str().unwrap()).unwrap();
    let length = u16::try_from(events.len()).unwrap();
    // One DEFLATE block, stored as it is.
    payload.extend([&[1][..], &length.to_le_bytes(), &(!length).to_le_bytes()].concat());
    payload.extend(events.as_bytes());
    payload.extend(&Sha256::digest(&payload)[..8]);
    format!("{PAGE}#turn={}", BASE64_URL_SAFE_NO_PAD.encode(payload))
}

#[test]
fn made_up_events_and_those_of_another_game_stop_nobody() {
    let (circle, alice, bob) = bob_is_restored();
    let game = standing(&alice)["game"].take();
    let last = |log: String| format!("{}\n", log.lines().last().unwrap());
    let genuine = last(alice.log("ice"));
    bob.ok("receive old.pbem");
    alice.ok("new fog --me alice --seat bob");
    alice.ok("send --game fog --file fog.pbem");
    bob.ok("join fog.pbem --me bob");
    for _ in 0..8 {
        bob.ok("say on --game fog");
    }
    bob.ok("send --game fog --file fog-2.pbem");

    for events in [genuine.replace("\"seq\":", "\"seq\":1"), last(bob.log("fog"))] {
        circle.write("made-up.txt", link_of(&game, &events));
        bob.exits(2, "receive made-up.txt").says("you lack");
        bob.ok("say still --game ice");
    }
    circle.write("made-up.txt", link_of(&game, &genuine));
    bob.exits(2, "receive made-up.txt");
    bob.exits(2, "say still --game ice");
}

#[test]
fn a_turn_s_link_is_read_through_a_mail_scanner() {
    let (circle, alice, bob) = bob_has_asked();
    let link = bob.with_env("PBEM_PAGE", PAGE).ok("send --link").out;
    let data = link.trim().split_once("#turn=").unwrap().1;
    let escaped = data.replace('-', "-2D").replace('_', "-5F");
    for scanned in [
        format!(
            "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fpage.example%2F%23turn%3D{data}&amp;reserved=0"
        ),
        format!(
            "https://urldefense.proofpoint.com/v2/url?u=https-3A__page.example_-23turn-3D{escaped}&d=DwMF"
        ),
        format!("https://urldefense.com/v3/__https://page.example/*turn={data}__;Iw!!AbC$"),
    ] {
        circle.write("mail.txt", format!("Your turn <{scanned}>\n\nBob"));
        assert_eq!(alice.ok("verify mail.txt --json").json()["head"], standing(&bob)["head"]);
    }
}
