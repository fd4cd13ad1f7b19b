//! What a player types: orders, and dice.

use std::sync::LazyLock;

use pbem_core::{Log, Scenario};

use crate::bend::Script;
use crate::games::{self, MOMENTS};

/// The positions in which the rules take an order.
static DECISIONS: LazyLock<Vec<&Log>> = LazyLock::new(|| {
    let is_deciding = |log: &&Log| {
        let turn = log.game().next().and_then(|seat| games::begin(log, seat).ok());
        (log.game().has_pieces() || !log.game().is_open_table())
            && turn.is_some_and(|turn| turn.is_deciding())
    };
    MOMENTS.iter().map(|(log, _)| log).filter(is_deciding).take(1 << 16).collect()
});

static TABLES: LazyLock<[Log; 2]> = LazyLock::new(|| {
    let with_cup =
        Scenario::parse("extends = 'snow-tables'\ncups.fate.chits = ['thaw', 'fog', 'gale']");
    [
        games::seated("siege-tables"),
        games::bots(games::invite(with_cup.unwrap()).unwrap(), 2).unwrap(),
    ]
});

/// Two bytes for the position, and then the first listed order of each kind.
pub fn legal_orders() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (place, log) in DECISIONS.iter().enumerate().step_by(3) {
        let turn = games::begin(log, log.game().next().unwrap()).unwrap();
        let mut choices = turn.choices(None).unwrap();
        let unit = choices.iter().find_map(|choice| choice.units.first().cloned());
        choices.extend(turn.choices(unit.as_deref()).unwrap());
        choices.extend(log.game().standing_orders(log.game().next().unwrap()));
        choices.sort_by(|a, b| a.order.cmp(&b.order));
        choices.dedup_by_key(|choice| choice.order.split(' ').next().map(str::to_owned));
        let position = (place as u16).to_be_bytes();
        seeds.extend(choices.iter().map(|choice| [&position, choice.order.as_bytes()].concat()));
        let typed = games::TABLE_ORDERS.iter().filter(|_| log.game().has_pieces());
        seeds.extend(typed.map(|orders| [&position, orders.as_bytes()].concat()));
    }
    seeds
}

pub fn orders(input: &[u8]) {
    let mut script = Script(input);
    let log = DECISIONS[script.below(1 << 16) % DECISIONS.len()];
    let text = String::from_utf8_lossy(script.0);
    _ = games::take(log, |turn| {
        _ = turn.choices(text.split(' ').nth(1));
        text.split('\n').try_for_each(|order| turn.order(order))
    });
}

pub fn legal_rolls() -> Vec<Vec<u8>> {
    let rolls = [
        "2d6",
        "2D6+1, d10",
        "3 x 2d6",
        "d%",
        "ice +1",
        "melee 3-1 -1",
        "missile wall 41",
        "2x fate",
    ];
    (0..8).flat_map(|flags| rolls.map(|roll| [&[flags], roll.as_bytes()].concat())).collect()
}

pub fn dice(input: &[u8]) {
    let Some((flags, text)) = input.split_first() else { return };
    let (text, is_set) = (String::from_utf8_lossy(text), |bit: u8| flags & bit != 0);
    let rolled = games::take(&TABLES[usize::from(is_set(1))], |turn| {
        turn.roll(&text, None, is_set(2), is_set(4))
    });
    rolled.iter().for_each(games::look_at);
}
