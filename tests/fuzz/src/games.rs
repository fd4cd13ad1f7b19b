//! Games whose keys are known, so that anything can be signed at any point of them.

use std::sync::LazyLock;

use ed25519_dalek::{Signer, SigningKey};
use pbem_core::{
    Chance, Decision, Deputy, Hex, Invitation, Invited, Key, Log, Player, Refusal, Replay,
    Scenario, Substitute, Terms, Turn, explain, luck,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const SEATS: [&str; 3] = ["alice", "bob", "ruth"];
pub const ENFORCED: [&str; 4] =
    ["blood-on-the-snow", "rebellion", "delayed-rebellion", "first-assault"];

static KEYS: LazyLock<[Key; 4]> =
    LazyLock::new(|| [1, 2, 3, 4].map(|byte| Key::from_seed(Hex([byte; 32]))));

/// A whole game of each enforced scenario, and a short one with every kind of event for each ruleset.
pub static GAMES: LazyLock<Vec<Log>> = LazyLock::new(|| {
    let whole = ENFORCED.map(|name| bots(seated(name), usize::MAX).unwrap());
    let eventful =
        ["blood-on-the-snow", "rebellion", "snow-tables"].map(|name| eventful(name).unwrap());
    whole
        .into_iter()
        .chain(eventful)
        .chain([with_cards().unwrap(), at_the_table().unwrap()])
        .collect()
});

pub const DECKS: &str = "decks.main = { cards = [1, 2, 3, 4, 5, 6], draw = 2, text.1 = 'One' }\n\
    decks.late = { cards = ['X'], aside = true }";

/// The key that now holds `seat`.
pub fn key(log: &Log, seat: &str) -> &'static Key {
    let card = log.game().seat(seat).and_then(|seat| seat.card);
    let usual = SEATS.iter().position(|name| *name == seat).unwrap_or(3);
    KEYS.iter().find(|key| Some(key.card()) == card).unwrap_or(&KEYS[usual])
}

pub fn creator() -> &'static Key {
    &KEYS[0]
}

pub fn invite(scenario: Scenario) -> Result<Log, Refusal> {
    let mut seats = SEATS.map(Invited::new);
    (seats[0].card, seats[2].side) = (Some(creator().card()), Some("referee".to_owned()));
    Invitation::new("Fuzz", scenario, seats.into()).sign(creator(), 0, &mut Chance::new([0; 32]))
}

pub fn seated(name: &str) -> Log {
    bots(invite(Scenario::shipped(name).unwrap()).unwrap(), 2).unwrap()
}

pub fn begin(log: &Log, seat: &str) -> Result<Turn, Refusal> {
    let key = key(log, seat);
    let player = Player::new(seat, key.card(), log.game().viewer(seat, Some(key)));
    Turn::begin(log, player, Chance::new(log.head().0))
}

/// Signs a turn and has its dice answered. What a turn has accepted, the verifier must accept too.
pub fn send(log: &Log, seat: &str, turn: Turn) -> Result<Log, Refusal> {
    let signed = turn.sign(log.clone(), key(log, seat), None, 0);
    assert!(
        !signed.as_ref().is_err_and(|refusal| refusal.reason.starts_with("nothing was signed")),
        "{:?}",
        signed.err()
    );
    Ok(answered(signed?))
}

/// Whoever owes dice can always give them.
fn answered(log: Log) -> Log {
    match log.game().next().filter(|seat| log.owes_dice(seat)).map(|seat| key(&log, seat)) {
        Some(key) => log.answer(key, 0).unwrap(),
        None => log,
    }
}

/// One turn, by the seat that has the move.
pub fn take(
    log: &Log,
    steps: impl FnOnce(&mut Turn) -> Result<(), Refusal>,
) -> Result<Log, Refusal> {
    let Some(seat) = log.game().next() else { return Ok(log.clone()) };
    let mut turn = begin(log, seat)?;
    steps(&mut turn)?;
    send(log, seat, turn)
}

pub fn bots(log: Log, turns: usize) -> Result<Log, Refusal> {
    let mut log = answered(log);
    for _ in 0..turns {
        if log.game().next().is_none() {
            break;
        }
        log = take(&log, |turn| {
            if turn.game().is_open_table() { Ok(()) } else { turn.play_at(pbem_core::Level::Easy) }
        })?;
    }
    Ok(log)
}

fn eventful(name: &str) -> Result<Log, Refusal> {
    let rule = |log: &Log, decision| {
        let mut turn = begin(log, "ruth")?;
        turn.rule(decision, "So ruled.")?;
        send(log, "ruth", turn)
    };
    let mut log = bots(seated(name), 7)?;
    if log.game().is_open_table() {
        log = take(&log, |turn| {
            turn.seal("plan", "Left hook", None).and(turn.roll("ice+1", None, true, false))
        })?;
        log = take(&log, |turn| {
            turn.simultaneous("Hold").and(turn.roll("3 x 2d6", None, false, false))
        })?;
        log = take(&log, |turn| turn.simultaneous("Charge").and(turn.reveal("plan")))?;
    }
    log = take(&log, |turn| turn.say("Well?", Vec::new()).and(turn.offer(Terms::Draw)))?;
    log = take(&log, |turn| turn.reply(false))?;
    log = take(&bots(log, 2)?, |turn| turn.offer(turn.last_turn()?))?;
    log = take(&log, |turn| turn.reply(true))?;
    log = rule(
        &log,
        Decision::Substitute(Substitute {
            seat: "bob".to_owned(),
            card: KEYS[3].card(),
            display: None,
        }),
    )?;
    log = rule(&bots(log, 2)?, Decision::Note)?;
    bots(take(&log, Turn::resign)?, usize::MAX)
}

/// Decks, a deputy, slips and the rulings that came with them.
fn with_cards() -> Result<Log, Refusal> {
    let orders = |log: &Log, orders: Value| {
        let orders: Vec<_> = serde_json::from_value(orders).unwrap();
        take(log, |turn| orders.into_iter().try_for_each(|order| turn.cards(order)))
    };
    let deal = |to| json!({"what": "deal", "from": "main", "count": 2, "to": to});
    let log = bots(invite(Scenario::parse(DECKS)?)?, 2)?;
    let mut log = orders(&log, json!([deal("alice"), deal("bob")]))?;
    log = take(&log, |turn| {
        turn.appoint(Some(Deputy::generate(&KEYS[1], &mut Chance::new([0; 32])).card()))
    })?;
    let random = |from, to: Option<&str>| json!({"what": "take-at-random", "from": from, "to": to});
    log = orders(&log, json!([random("bob", None), random("bob", Some("discard"))]))?;
    log = orders(
        &log,
        json!([{"what": "unlock"}, {"what": "shuffle", "pile": "main", "with": ["discard"], "cards": ["X"]}]),
    )?;
    let with = |log: &Log, seat: &str, slips: &[_]| {
        let player =
            Player::new(seat, key(log, seat).card(), log.game().viewer(seat, Some(key(log, seat))));
        Turn::begin_with(log, player, Chance::new(log.head().0), slips)
    };
    let mut aside = with(&log, "bob", &[])?;
    aside.simultaneous("Hold")?;
    let mut closing = with(&log, "ruth", &aside.sign_slips(&KEYS[1], 0))?;
    closing.close_round("")?;
    log = bots(send(&log, "ruth", closing)?, 2)?;
    let mut ending = begin(&log, "ruth")?;
    ending.rule(Decision::Result { winner: None }, "")?;
    bots(send(&log, "ruth", ending)?, usize::MAX)
}

pub const TABLE: &str = "extends = 'mill-ford'\nvalues.Score = '0'\npiles.cup.at = 'Bridge'\n\
    discards.fortune = 'spent'\ndecks.blank-tokens = { cards = [1, 2], aside = true }";

/// Turn by turn, every order of the table. The fortune cards are c18 to c33, from the top.
pub const TABLE_ORDERS: [&str; 7] = [
    "draw fortune 2\nmove p1, p4 to Ford\nlower p4\nflip p1\nturn p2 left\nlabel p2 as spent\nclone p3\nmark Turn 1",
    "place Ambush at Copse hidden\nmove Ambush to Mill\nunhide Ambush\nconceal Militia\nshow Militia to alice",
    "put c18 at 0202\nput c19 at 0203 face down\nturn c18 right\nadd 2 to Score\nset Men of p1 to 900",
    "reveal Ambush\nremove p8\ntable sky d6: 2 rain, sun\nput p5, p7 in cup\ndraw cup",
    "turn-over c19\nput c18 under fortune\ndiscard c19",
    "draw cup secretly",
    "take Volley from fortune",
];

fn at_the_table() -> Result<Log, Refusal> {
    let mut log = bots(invite(Scenario::parse(TABLE)?)?, 2)?;
    for orders in TABLE_ORDERS {
        log = take(&log, |turn| orders.lines().try_for_each(|order| turn.order(order)))?;
    }
    let by = log.game().next().unwrap();
    let acts = json!([{"do": "define", "counter": {"name": "Gun", "faces": ["3", "1"]}}, {"do": "remove", "pieces": [1]}]);
    let event = json!({
        "seq": log.entries().len(), "by": by, "kind": "act", "next": by, "at": "2027-01-01T00:00:00Z", "prev": log.head(),
        "body": {"do": "order", "command": "Fire", "piece": 2, "report": "Bang", "acts": acts},
    });
    log = log.verify_copy((log.text() + &signed(event, key(&log, by))).as_bytes()).unwrap();
    bots(take(&log, Turn::resign)?, usize::MAX)
}

/// The log just before each event of each game, with that event.
pub static MOMENTS: LazyLock<Vec<(Log, Value)>> = LazyLock::new(|| {
    let mut moments = Vec::new();
    for game in GAMES.iter() {
        let text = game.text();
        let mut log = Replay::default().until(0).read(text.as_bytes()).unwrap();
        // Every event of a short game, and as many of a long one.
        let stride = game.entries().len().div_ceil(150);
        let ends = text.match_indices('\n').map(|(end, _)| end);
        for (end, line) in ends.zip(text.lines().skip(1)).step_by(stride) {
            log = log.verify_copy(&text.as_bytes()[..end]).unwrap();
            moments.push((log.clone(), serde_json::from_str(line).unwrap()));
        }
    }
    moments
});

/// The event as a line, signed as `docs/format.md` says.
pub fn signed(event: Value, key: &Key) -> String {
    format!("{}\n", with_signature(event, key, ["pbem/1/event:", "pbem/1/sign:"]))
}

pub fn signed_slip(slip: Value, key: &Key) -> Value {
    with_signature(slip, key, ["", "pbem/2/slip:"])
}

fn with_signature(mut value: Value, key: &Key, [hashed, signed]: [&str; 2]) -> Value {
    let hash = |text: String| Hex::<32>(Sha256::digest(text).into());
    value.as_object_mut().map(|members| members.remove("sig"));
    let id = hash(format!("{hashed}{}", serde_json_canonicalizer::to_string(&value).unwrap()));
    let signer = SigningKey::from_bytes(&hash(format!("pbem/1/key/sign:{}", key.seed())).0);
    value["sig"] = json!(Hex(signer.sign(format!("{signed}{id}").as_bytes()).to_bytes()));
    value
}

/// All that a player or a judge may do with a sound log.
pub fn look_at(log: &Log) {
    let game = log.game();
    for seat in game.seats().iter().take(2) {
        let viewer = game.viewer(&seat.name, Some(key(log, &seat.name)));
        _ = game.listed(&viewer);
        _ = (game.describe(&viewer), game.secrets(&viewer), game.standing_orders(&seat.name));
        _ = (game.cards(&viewer), game.unlocks_asked(&seat.name), game.owes_slip(&seat.name, &[]));
    }
    _ = (
        game.picture(&game.hindsight(game, None)),
        game.awaited(),
        game.outcome(),
        game.orders_due(),
        game.card_records(),
    );
    if let Some(turn) = game.next().and_then(|seat| begin(log, seat).ok()) {
        let choices = turn.choices(None).unwrap_or_default();
        _ = turn
            .choices(choices.iter().find_map(|choice| choice.units.first()).map(String::as_str));
    }
    _ = (explain(log, log.entries().len() - 1), game.is_open_table().then(|| luck(log)));
}
