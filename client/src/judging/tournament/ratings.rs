//! Glicko-2 ratings across tournaments, by key. Each tournament is one rating period.

use std::collections::BTreeMap;

use pbem_core::{Hash, KeyCard};
use serde::Serialize;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use super::Tournament;
use super::standings::{Basis, Meeting};

#[derive(Serialize)]
pub struct Rated {
    pub name: String,
    pub rating: i32,
    /// The true rating is most likely within twice this.
    pub deviation: i32,
    pub games: usize,
    pub fingerprint: Hash,
}

/// Best first. Forfeits and awards say nothing of skill, and are left out.
pub fn rate(mut tournaments: Vec<(Tournament, Vec<Meeting>)>) -> Vec<Rated> {
    tournaments.sort_by_key(|(tournament, _)| tournament.opened);
    let mut players: BTreeMap<Hash, (String, Glicko2Rating, usize)> = BTreeMap::new();
    for (tournament, mut meetings) in tournaments {
        meetings.retain(|meeting| matches!(meeting.basis, Basis::Play | Basis::Report));
        let keys: Vec<_> = tournament.entrants.iter().map(|it| it.card().fingerprint()).collect();
        // A rating follows its player to a new key.
        let mut so_far =
            |cards: &[KeyCard]| cards.iter().find_map(|it| players.remove(&it.fingerprint()));
        let before = tournament.entrants.iter().map(|it| so_far(&it.cards).map(|it| (it.1, it.2)));
        let before = Vec::from_iter(before.map(Option::unwrap_or_default));
        for (place, entrant) in tournament.entrants.into_iter().enumerate() {
            let outcome = |halves| [Outcomes::LOSS, Outcomes::DRAW, Outcomes::WIN][halves as usize];
            let his = (meetings.iter().flat_map(|it| it.scored().results()))
                .filter(|it| it.0 == place)
                .map(|(_, opponent, halves)| (before[opponent].0, outcome(halves)));
            let (his, (rating, games)) = (his.collect::<Vec<_>>(), before[place]);
            let rating = glicko2_rating_period(&rating, &his, &Glicko2Config::new());
            players.insert(keys[place], (entrant.name, rating, games + his.len()));
        }
    }
    let rated = players.into_iter().map(|(fingerprint, (name, it, games))| Rated {
        name,
        rating: it.rating.round() as i32,
        deviation: it.deviation.round() as i32,
        games,
        fingerprint,
    });
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by_key(|it| -it.rating);
    rated
}
