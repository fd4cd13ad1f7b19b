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
}

impl Revision {
    pub fn numbered(number: i64) -> Self {
        let first = number == 1;
        Self {
            all_shots_fall_short: first,
            base_is_hit_last: !first,
            riders_fire_over_pushers: !first,
            all_missiles_hinder_rally: first,
            has_pace: !first,
        }
    }
}
