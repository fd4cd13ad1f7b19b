//! Where the revisions of the rules differ. No rule asks for a revision by its number.

use pbem_ruleset::Refusal;

pub struct Revision {
    /// Whether a broken garrison gives up a fort that nobody is attacking.
    pub forts_fall_unattacked: bool,
    /// Whether a fort's morale joins its cohort's only within `response.relief_sight`, and also at
    /// the sight of the Magister's command.
    pub relief_comes_close: bool,
    /// Whether those who go over a wall keep their rank behind and their way back.
    pub footholds: bool,
    /// Whether a recoil from a wall pushes friends however they face, and is not fatal if it cannot.
    pub crowds_give_way: bool,
    /// Whether (X) counts as (I) against warband.
    pub warbands_upset_cataphracts: bool,
    /// Whether a legion command breaks after `response.idle_bounds` of holding back.
    pub legion_must_march: bool,
    /// Whether `weather.fog_by_bounds` counts.
    pub fog_may_go_by_bounds: bool,
    /// Whether a tribe may `show` itself.
    pub tribes_may_show: bool,
    /// Whether the Romans may say who `man`s which wall.
    pub walls_have_posts: bool,
    /// Whether a commander-in-chief may pick each `fight` after seeing the last.
    pub combats_may_be_picked: bool,
    /// Whether a legion command that keeps to camp for `response.idle_bounds` may score instead.
    pub camp_is_scored: bool,
    /// Whether a Magister who runs off the table scores nothing.
    pub flight_is_not_death: bool,
    /// Whether a legion command appears outside a gate when it is activated.
    pub legion_turns_out: bool,
    /// Whether a fort's morale joins that of the command that it sees, and not always its cohort's.
    pub morale_joins_the_seen: bool,
    /// Whether `hidden.road_move` and `hidden.sight` count.
    pub counters_have_own_figures: bool,
    /// Whether a group may `square` up to the enemy as it charges.
    pub groups_square_up: bool,
    /// Whether `march to` passes by a turning that is just behind a column, and does not double back.
    pub marches_cut_corners: bool,
    /// Whether a column still holds together where a deep base swings out at a bend.
    pub columns_hold_at_bends: bool,
    /// Whether a seat with nothing to decide is passed over, in the set-up and in a bound.
    pub idle_seats_are_skipped: bool,
    /// Whether a player may `lend` a command.
    pub commands_may_be_lent: bool,
}

impl Revision {
    pub fn numbered(number: i64) -> Self {
        let (second, third) = (number >= 2, number >= 3);
        Self {
            forts_fall_unattacked: !second,
            relief_comes_close: second,
            footholds: second,
            crowds_give_way: second,
            warbands_upset_cataphracts: second,
            legion_must_march: second && !third,
            fog_may_go_by_bounds: second,
            tribes_may_show: second,
            walls_have_posts: second,
            combats_may_be_picked: second,
            camp_is_scored: third,
            flight_is_not_death: third,
            legion_turns_out: third,
            morale_joins_the_seen: third,
            counters_have_own_figures: third,
            groups_square_up: third,
            columns_hold_at_bends: third,
            marches_cut_corners: third,
            idle_seats_are_skipped: third,
            commands_may_be_lent: third,
        }
    }
}

/// Refuses an order that came with a later revision than this game's.
pub fn require_switch(switch: bool) -> Result<(), Refusal> {
    let reason = "this game began under rules that have no such order";
    if switch { Ok(()) } else { Err(Refusal::rule("Revision", reason)) }
}
