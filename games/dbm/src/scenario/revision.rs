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
    /// Whether `response.idle_bounds` counts.
    pub legion_must_march: bool,
    /// Whether `weather.fog_by_bounds` counts.
    pub fog_may_go_by_bounds: bool,
    /// Whether a tribe may `show` itself.
    pub tribes_may_show: bool,
    /// Whether the Romans may say who `man`s which wall.
    pub walls_have_posts: bool,
    /// Whether a commander-in-chief may pick each `fight` after seeing the last.
    pub combats_may_be_picked: bool,
}

impl Revision {
    pub fn numbered(number: i64) -> Self {
        let second = number >= 2;
        Self {
            forts_fall_unattacked: !second,
            relief_comes_close: second,
            footholds: second,
            crowds_give_way: second,
            warbands_upset_cataphracts: second,
            legion_must_march: second,
            fog_may_go_by_bounds: second,
            tribes_may_show: second,
            walls_have_posts: second,
            combats_may_be_picked: second,
        }
    }
}

/// Refuses an order that came with a later revision than this game's.
pub fn require_switch(switch: bool) -> Result<(), Refusal> {
    let reason = "this game began under rules that have no such order";
    if switch { Ok(()) } else { Err(Refusal::rule("Revision", reason)) }
}
