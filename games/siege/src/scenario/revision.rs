//! Where the revisions of the rules differ. No rule asks for a revision by its number.

pub struct Revision {
    /// Whether any firer's shots may fall short, from two hexes or more, and on anyone. Otherwise
    /// only the artillery's do, and never on a hex that shoots in the volley.
    pub all_shots_fall_short: bool,
    /// Whether an escalade's base is spared every hit that someone else is left to take.
    pub base_is_hit_last: bool,
    /// Whether Archers and Foederatti may fire from a tower that Heavy Infantry push.
    pub riders_fire_over_pushers: bool,
    /// Whether artillery and rocks, like bows and javelins, make it harder to rally.
    pub all_missiles_hinder_rally: bool,
    /// Whether a side may set its pace, and so be asked who steps off a ladder.
    pub has_pace: bool,
    /// Whether the usual standing order takes a B as a D only if that keeps the hex.
    pub stands_only_to_hold: bool,
    /// Whether the mine's breaches wake factions only once they have taken their zones.
    pub mine_wakes_after_setup: bool,
    /// Whether a question is left unasked when no answer could matter.
    pub asks_only_what_matters: bool,
}

impl Revision {
    pub fn numbered(number: i64) -> Self {
        let (first, third) = (number == 1, number >= 3);
        Self {
            all_shots_fall_short: first,
            base_is_hit_last: !first,
            riders_fire_over_pushers: !first,
            all_missiles_hinder_rally: first,
            has_pace: !first,
            stands_only_to_hold: third,
            mine_wakes_after_setup: third,
            asks_only_what_matters: third,
        }
    }
}
