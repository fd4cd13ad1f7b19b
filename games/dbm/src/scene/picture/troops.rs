//! Bases and counters. Romans are dark with a straight gilt front; Barbarians pale with a toothed one.

use pbem_ruleset::Secrets;
use pbem_ruleset::prose::count;
use pbem_ruleset::scene::shape::Style::*;
use pbem_ruleset::scene::shape::{at, circle, group, path, rect, symbol, text};
use pbem_ruleset::scene::{Piece, Shape};

use super::{INK, exact, placing};
use crate::scenario::geometry::{PACE, Point, Pose, SOUTH, WIDTH, paces};
use crate::scenario::{Class, CommandId, Compass, Id, Side, WorksId};
use crate::state::{Battle, Place};

/// Each troop class's badge, which is a symbol about 22 paces square.
const BADGES: [&str; 10] = ["Kn", "Cv", "LH", "Bd", "Wb", "Ax", "Bw", "Ps", "Art", "Bg"];
const COUNTER_RADIUS: i64 = 56 * PACE;
const TRIBAL: [&str; 6] = ["#8fc1e8", "#a5d48b", "#f0c477", "#d2b4e6", "#8fdccf", "#e8aeb0"];
const IMPERIAL: [&str; 4] = ["#b3261e", "#8a4413", "#a01d5d", "#4f2a86"];

/// A command's fill and the colour of its lettering. A fort has its cohort's.
fn colours(battle: &Battle, command: CommandId) -> (&'static str, &'static str) {
    let listed = battle.listed(command);
    let place =
        battle.scenario.seniors(listed.side).position(|it| it == listed.senior).unwrap_or(0);
    match listed.side {
        Side::Barbarians => (TRIBAL[place % TRIBAL.len()], "#14191e"),
        Side::Romans => (IMPERIAL[place % IMPERIAL.len()], "#fff"),
    }
}

/// A base with its front edge at the origin, facing up, and the mark of that edge.
fn blank(battle: &Battle, command: CommandId, depth: i64) -> [Shape; 2] {
    let (front, edge) = match battle.listed(command).side {
        Side::Romans => ("gilt", "#f6e7c4"),
        Side::Barbarians => ("teeth", "#1d2329"),
    };
    let base = rect(-39.4, 0, 78.8, depth).fill(colours(battle, command).0);
    [base.stroke(edge, 1.2), symbol(front, 0, 0)]
}

pub fn swatch(battle: &Battle, command: CommandId) -> Shape {
    let letter = text(0, 30, 24, &battle.listed(command).letter.to_string());
    let [base, front] = blank(battle, command, 36);
    group([base, front, letter.fill(colours(battle, command).1).with(Bold).with(Centred)])
}

/// The badges, four to a row.
pub fn key(top: i64) -> Shape {
    let foot = ["heavy foot", "fierce foot", "quick foot", "archers", "skirmishers"];
    let names = ["knights", "cavalry", "light horse"]
        .into_iter()
        .chain(foot)
        .chain(["artillery", "baggage"]);
    group((0..).zip(BADGES).zip(names).flat_map(|((place, badge), name)| {
        let (x, y): (i64, i64) = (place % 4 * 420 + 26, top + place / 4 * 66);
        let words = text(x + 40, y, 38, &format!("{badge} {name}"));
        [symbol(badge, 0, 0).with(Tint(INK)).placed(at(x, y - 13).sized(220)), words]
    }))
}

/// `percent` shrinks those inside walls, who have no measured place.
fn element(battle: &Battle, id: Id, pose: Pose, percent: i64) -> Piece {
    let (name, kind, command) = (battle.name(id), battle.kind(id), battle.command_of(id));
    let (ink, is_broken) = (colours(battle, command).1, battle.is_broken(id));
    let badge = symbol(BADGES[kind.class as usize], -26, 0);
    let star = battle.is_general(id).then(|| symbol("star", -26, -18));
    let lettering = match kind.depth {
        ..40 => [text(11, 1.5, 15, name).with(Bold), text(11, 10.5, 9, &kind.name)],
        _ => [text(11, 1, 18, name).with(Bold), text(11, 13, 11, &kind.name)],
    };
    let upright = if (91..270).contains(&pose.facing) { 180 } else { 0 };
    let [base, front] = blank(battle, command, kind.depth);
    let mut face = vec![front];
    face.extend(is_broken.then(|| path(format!("M-39 {}L39 0", kind.depth)).stroke(ink, 1.5)));
    let label = group([badge].into_iter().chain(star).chain(lettering)).fill(ink).with(Tint(ink));
    face.push(label.placed(at(0, kind.depth / 2 + 3).turned(upright)));
    Piece {
        about: format!("{name}: {}. {}.", battle.who(&[id]), battle.type_in_words(id)),
        opacity: if is_broken { 60 } else { 100 },
        face,
        ..Piece::new(name, battle.side(id).key(), placing(pose).sized(percent as i32), base)
    }
}

pub fn pieces(battle: &Battle, secrets: &Secrets) -> Vec<Piece> {
    let mut pieces: Vec<_> = battle.all_works().flat_map(|works| garrison(battle, works)).collect();
    let in_field = Side::BOTH.into_iter().flat_map(|side| battle.in_field(side));
    pieces.extend(in_field.map(|(id, base)| element(battle, id, base.pose, 100)));
    let counters = laid_out(battle).into_iter().zip(1..);
    pieces.extend(
        counters
            .map(|((it, _, spot), level)| Piece { level, ..counter(battle, it, spot, secrets) }),
    );
    pieces
}

/// Where there is fighting, and who has yet to cross the river.
pub fn signs(battle: &Battle) -> Vec<Shape> {
    let in_field = Side::BOTH.into_iter().flat_map(|side| battle.in_field(side));
    let fights = in_field.filter(|&(id, _)| battle.is_fighting(id)).map(|(_, base)| base.pose.at);
    let mut signs: Vec<_> = fights.map(|at| symbol("clash", exact(at.0), exact(at.1))).collect();
    for (_, place, spot) in laid_out(battle).into_iter().filter(|it| it.1 != it.2) {
        let rim = spot.moved(spot.bearing(place), COUNTER_RADIUS);
        let [x, y, rim_x, rim_y] = [place.0, place.1, rim.0, rim.1].map(exact);
        signs.push(group([
            path(format!("M{x} {y}L{rim_x} {rim_y}")).stroke(INK, 3),
            circle(x, y, 8),
        ]));
    }
    for &tribe in &battle.scenario.tribes {
        let (listed, state) = (battle.listed(tribe), battle.command(tribe));
        let following =
            listed.elements.clone().filter(|&id| battle.place(id) == Place::Following).count();
        let (x, y, words) = match (state.active, following) {
            (false, _) => {
                (battle.scenario.file.table.crossings[state.crossing], -200, listed.name.clone())
            }
            (true, 1..) => (
                paces(state.entry),
                -140,
                format!("{}: {} to follow", listed.name, count(following, "base")),
            ),
            (true, 0) => continue,
        };
        signs.push(text(x, y, 38, &words).with(Centred).with(Italic));
    }
    signs
}

/// Each counter on show, where it is, and where it is drawn: aside, if it would cover another piece.
fn laid_out(battle: &Battle) -> Vec<(usize, Point, Point)> {
    let mut laid: Vec<(usize, Point, Point)> = Vec::new();
    for (counter, state) in battle.state.counters.iter().enumerate() {
        let tribe = battle.command(state.tribe);
        if state.real.is_some() && tribe.forming != Some(counter) {
            continue;
        }
        let place = Point(state.at.0, if tribe.active { state.at.1 } else { -130 * PACE });
        let ways: &[i64] =
            if tribe.active { &[90, 270, 0, 180, 45, 315, 135, 225] } else { &[90, 270] };
        let mut spots = (0..8).flat_map(|ring| {
            ways.iter().map(move |&way| place.moved(way, ring * (2 * COUNTER_RADIUS + PACE)))
        });
        let is_clear = |&spot: &Point| {
            let mut troops = battle.index.all_near(spot, COUNTER_RADIUS);
            battle.scenario.map.has(Point(spot.0, spot.1.max(0)))
                && laid.iter().all(|other| !other.2.within(2 * COUNTER_RADIUS, spot))
                && troops.all(|(_, base)| base.distance_to(spot) >= COUNTER_RADIUS)
        };
        laid.push((counter, place, spots.find(is_clear).unwrap_or(place)));
    }
    laid
}

fn counter(battle: &Battle, counter: usize, spot: Point, secrets: &Secrets) -> Piece {
    let state = &battle.state.counters[counter];
    let forming = battle.command(state.tribe).forming == Some(counter);
    let truth = match secrets.get(&battle.counter_label(counter)) {
        _ if forming => "real",
        Some(secret) if secret.value == true => "real",
        Some(_) => "dummy",
        None => "?",
    };
    let (name, fill) = (battle.counter_name(counter), colours(battle, state.tribe).0);
    let base = circle(0, 0, 52).fill(fill).stroke("#1d2329", 7).with(Dashes(12, 6));
    let tribe = &battle.listed(state.tribe).name;
    Piece {
        about: match truth {
            "real" => format!("{name}: the {tribe}, hidden."),
            "dummy" => format!("{name}: a dummy of the {tribe}."),
            _ => format!("{name}: the {tribe}, or a dummy."),
        },
        face: vec![group([text(0, 2, 32, &name).with(Bold), text(0, 28, 21, truth)]).fill(INK)],
        ..Piece::new(&name, Side::Barbarians.key(), at(exact(spot.0), exact(spot.1)), base)
    }
}

/// Foot line the walls, opposite their attackers or at their posts first, and the rest stand in ranks in the middle.
fn garrison(battle: &Battle, works: WorksId) -> Vec<Piece> {
    const PERCENT: i64 = 66;
    let walled = &battle.scenario.map.works[works];
    let middle = walled.walls.centre;
    let sides = [Compass::North, Compass::West, Compass::East, Compass::South];
    let mut posts: Vec<Pose> = sides
        .into_iter()
        .flat_map(|side| {
            let wall = walled.gate(side);
            walled
                .places(side)
                .map(move |place| wall.shifted(wall.local(place.at).0 * PERCENT / 100, -14 * PACE))
        })
        .collect();
    let mut rest = battle.defenders(works);
    let mut pieces = Vec::new();
    let attacked = battle
        .sieges(works)
        .bouts
        .into_iter()
        .filter_map(|bout| Some((bout.defender, battle.base(bout.attacker)?.pose.at)));
    let sentries = rest
        .iter()
        .filter(|&&id| battle.class(id).is_foot() && battle.class(id) != Class::Artillery)
        .filter(|&&id| battle.state.elements[id].post.is_none());
    let posted = rest
        .iter()
        .filter_map(|&id| Some((id, walled.gate(battle.state.elements[id].post?.wall()?).at)));
    let spread = [0, 3, 1, 2].map(|side| walled.gate(Compass::ALL[side]).at).into_iter().cycle();
    for (id, towards) in
        attacked.chain(posted).chain(sentries.copied().zip(spread)).collect::<Vec<_>>()
    {
        let post = (0..posts.len()).min_by_key(|&post| posts[post].at.squared(towards));
        if let Some(post) = post.filter(|_| rest.contains(&id)) {
            pieces.push(element(battle, id, posts.remove(post), PERCENT));
            rest.retain(|&other| other != id);
        }
    }
    rest.sort_unstable();
    rest.splice(..0, battle.index.inside(Side::Barbarians, works).iter().copied());
    let deepest = rest.iter().map(|&id| battle.depth(id)).max().unwrap_or(WIDTH) + 4 * PACE;
    let room = [2 * walled.walls.half - 88 * PACE, walled.walls.depth - 88 * PACE];
    let fits = |percent: i64| {
        (room[0] * 100 / (percent * (WIDTH + 4 * PACE)), room[1] * 100 / (percent * deepest))
    };
    let percent =
        (5..=PERCENT).rev().find(|&it| fits(it).0 * fits(it).1 >= rest.len() as i64).unwrap_or(5);
    let files = fits(percent).0.clamp(1, rest.len().max(1) as i64);
    let ranks = (rest.len() as i64 + files - 1) / files;
    for (place, &id) in rest.iter().enumerate() {
        let (file, rank) = (place as i64 % files, place as i64 / files);
        let at = Point(
            middle.0 + (2 * file + 1 - files) * (WIDTH + 4 * PACE) * percent / 200,
            middle.1 + (2 * rank + 1 - ranks) * deepest * percent / 200,
        );
        let facing = if battle.side(id) == Side::Romans { 0 } else { SOUTH };
        let pose = Pose::new(at, facing).shifted(0, battle.depth(id) * percent / 200);
        pieces.push(element(battle, id, pose, percent));
    }
    pieces.into_iter().map(|piece| Piece { stack: Some(walled.key.clone()), ..piece }).collect()
}
