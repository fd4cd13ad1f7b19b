//! A page's store, which another page from the same disk can read and write.

use std::sync::Arc;

use pbem_core::{Invitation, Invited, Scenario};
use serde_json::{Value, json};

use crate::Api;
use pbem_client::host::{Memory, Store};
use pbem_client::records::Home;

const PASSPHRASE: &str = "thin ice";
const DRAFT: &str = "drafts/ice.json";

/// The page, on a new visit.
fn visit(store: &Arc<Memory>) -> impl Fn(Value) -> Value + use<> {
    let listed = store.clone();
    let api = Api::new(Home::guarded(store.clone(), move || listed.names()), None);
    move |request| serde_json::from_str(&api.answer_json(request.to_string().as_bytes())).unwrap()
}

/// Bob's store as an older page left it, with a plain draft, and his words.
fn plain_store() -> (Arc<Memory>, String) {
    let (alice, seats) = (Home::on(Arc::new(Memory::new("alice"))), ["alice", "bob"]);
    let invitation = Invitation::new("Ice", Scenario::bare(), seats.map(Invited::new).into());
    let log = alice.lock().unwrap().start("ice", invitation).unwrap().game.log;
    let store = Arc::new(Memory::new("bob"));
    let home = Home::on(store.clone());
    let bob = home.lock().unwrap();
    let game = bob.join(log.text().as_bytes(), Some("bob"), None).unwrap().game;
    bob.add_to_draft(&game, |turn| Ok(turn.say("at dawn", Vec::new())?)).unwrap();
    bob.store_key("bob", bob.key().unwrap(), Some(PASSPHRASE)).unwrap();
    (store, bob.key().unwrap().words().join(" "))
}

fn unlock() -> Value {
    json!({"ask": "unlock", "passphrase": PASSPHRASE})
}

fn game() -> Value {
    json!({"ask": "game", "game": "ice"})
}

fn shows(store: &Memory, words: &str) -> bool {
    let read = |name: &String| store.read(name).unwrap().unwrap();
    store.names().iter().any(|name| String::from_utf8_lossy(&read(name)).contains(words))
}

#[test]
fn a_passphrase_guards_all_that_is_stored() {
    let (store, _) = plain_store();
    let (plain, ask) = (store.read(DRAFT).unwrap().unwrap(), visit(&store));
    assert_eq!(ask(json!({"ask": "home"})), Value::Null);
    ask(unlock());
    let shown = ask(game());
    assert!(shown["turn"]["lines"].to_string().contains("at dawn"), "{shown}");
    assert!(!shows(&store, "at dawn") && !shows(&store, "bob"));

    let earlier = store.read(DRAFT).unwrap().unwrap();
    let on = json!({"game": "ice", "stamp": shown["stamp"]});
    assert_eq!(ask(json!({"ask": "undo", "on": on, "steps": 1}))["steps"], 0);
    let again = visit(&store);
    assert_eq!(again(game())["refused"]["reason"], "your games are locked");
    again(unlock());
    assert_eq!(again(game())["redoable"], 1);

    store.cache(DRAFT, &earlier);
    assert!(ask(game())["refused"]["reason"].to_string().contains("something else has changed"));
    assert_eq!(ask(game())["steps"], 0);
    store.cache(DRAFT, &plain);
    assert!(again(game())["refused"].is_object());
    assert_eq!(again(game())["steps"], 0);

    ask(json!({"ask": "key", "what": "passphrase", "passphrase": ""}));
    assert_eq!(visit(&store)(game())["steps"], 0, "with no passphrase it opens unasked");
}

#[test]
fn a_guarded_store_cannot_be_passed_off_as_an_older_one() {
    let (store, words) = plain_store();
    let (before, ask) = (store.copy(""), visit(&store));
    ask(unlock());
    // All that a stranger can get of the key is the door.
    let door = store.read("vault/door").unwrap().unwrap();
    store.commit(&Vec::from_iter(store.names().into_iter().map(|name| (name, None)))).unwrap();
    before.names().iter().for_each(|name| store.cache(name, &before.read(name).unwrap().unwrap()));
    store.cache("keys/my.key", &door);

    assert_eq!(ask(game())["refused"]["reason"], "your games are locked");
    assert!(ask(unlock())["refused"]["reason"].to_string().contains("not a key file"));
    ask(json!({"ask": "key", "what": "restore", "backup": words, "name": "bob"}));
    let shown = ask(game());
    assert_eq!((&shown["steps"], &shown["redoable"]), (&json!(0), &json!(1)));
}

#[test]
fn the_words_open_a_store_whose_passphrase_is_forgotten() {
    let (store, words) = plain_store();
    visit(&store)(unlock());
    let ask = visit(&store);
    let restore =
        |words| ask(json!({"ask": "key", "what": "restore", "backup": words, "name": ""}));
    let other = pbem_core::Key::from_seed(pbem_core::Hex([7; 32])).words().join(" ");
    assert_eq!(restore(other)["refused"]["reason"], "there are games here under another key");
    restore(words);
    assert_eq!(ask(game())["steps"], 1);
}
