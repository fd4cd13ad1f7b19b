//! Who sits on which side, and who commands what.

use pbem_ruleset::prose::either;
use pbem_ruleset::{Refusal, SeatId};
use serde_json::Value;

use super::file::File;
use super::side::Side;
use super::{CommandId, Scenario, limits};

/// The two commanders-in-chief sit first.
pub fn sides(scenario: &Value, players: usize) -> Result<Vec<String>, Refusal> {
    let data = limits::read_scenario(scenario)?;
    let Some(&[barbarians, romans]) = data.splits.iter().find(|[a, b]| a + b == players) else {
        return Err(unlisted(&data, &format!("{players} players")));
    };
    let mut sides = Side::BOTH.to_vec();
    sides.extend(std::iter::repeat_n(Side::Barbarians, barbarians - 1));
    sides.extend(std::iter::repeat_n(Side::Romans, romans - 1));
    Ok(sides.into_iter().map(|side| side.key().to_owned()).collect())
}

fn unlisted(data: &File, asked: &str) -> Refusal {
    let splits = data.splits.iter().map(|[barbarians, romans]| format!("{barbarians} v {romans}"));
    Refusal::new(format!("{} does not seat {asked}", data.title))
        .hint(format!("Barbarians against Romans may be {}", either(splits)))
}

/// Gives every command its seat.
pub fn deal(scenario: &mut Scenario) -> Result<(), Refusal> {
    let known = |side: &str| Side::BOTH.iter().any(|known| known.key() == side);
    if let Some(player) = scenario.players.iter().find(|player| !known(&player.side)) {
        return Err(Refusal::new(format!("there is no side `{}`", player.side))
            .hint("the sides are barbarians and romans"));
    }
    let split =
        Side::BOTH.map(|side| scenario.players.iter().filter(|it| it.side == side.key()).count());
    if !scenario.file.splits.contains(&split) {
        let asked = format!("{} Barbarian and {} Roman players", split[0], split[1]);
        return Err(unlisted(&scenario.file, &asked));
    }
    for side in Side::BOTH {
        for (senior, seat) in deal_side(scenario, side)? {
            for listed in scenario.commands.iter_mut().filter(|listed| listed.senior == senior) {
                listed.seat = seat;
            }
        }
    }
    Ok(())
}

/// A fort goes with its cohort and the militia with the Magister. What nobody asked for goes round
/// the seats that asked for nothing.
fn deal_side(scenario: &Scenario, side: Side) -> Result<Vec<(CommandId, SeatId)>, Refusal> {
    let players: Vec<_> =
        scenario.players.iter().filter(|player| player.side == side.key()).collect();
    let mut dealt: Vec<(CommandId, SeatId)> = Vec::new();
    for player in &players {
        for word in &player.commands {
            let command = scenario.command(word).filter(|&it| scenario.commands[it].side == side);
            let Some(command) = command else {
                let keys = scenario.commands_of(side).map(|it| &scenario.commands[it].key);
                return Err(Refusal::new(format!("the {side} have no command `{word}`"))
                    .hint(format!("choose from {}", either(keys))));
            };
            let senior = scenario.commands[command].senior;
            if dealt.iter().any(|&(it, seat)| it == senior && seat != player.seat) {
                return Err(Refusal::new(format!("`{word}` is dealt to two players"))
                    .hint("a fort goes with its cohort, and the militia with the vexillatio"));
            }
            dealt.push((senior, player.seat));
        }
    }
    let mut rest: Vec<_> =
        scenario.seniors(side).filter(|it| dealt.iter().all(|had| had.0 != *it)).collect();
    rest.sort_by_cached_key(|&command| command != scenario.leader(side));
    let open: Vec<_> = players.iter().filter(|player| player.commands.is_empty()).collect();
    for (place, command) in rest.into_iter().enumerate() {
        let player = open.get(place % open.len().max(1)).map_or(players[0], |player| player);
        dealt.push((command, player.seat));
    }
    match players.iter().find(|player| dealt.iter().all(|had| had.1 != player.seat)) {
        Some(player) => Err(Refusal::new(format!("no command is left for {}", player.name))),
        None => Ok(dealt),
    }
}
