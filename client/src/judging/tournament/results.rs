//! Every result as CSV, for a rating service.

use serde_json::json;

use super::Tournament;
use super::standings::Meeting;
use crate::judging::standings::defused;

const HEADINGS: &str = "round,game,date,basis,\
    player_1,side_1,bid_1,score_1,rating_1,key_1,player_2,side_2,bid_2,score_2,rating_2,key_2";

impl Tournament {
    /// A row for each game that has a result.
    pub fn results_csv(&self, meetings: &[Meeting]) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        _ = writer.write_record(HEADINGS.split(','));
        for (meeting, (title, _)) in meetings.iter().zip(self.titles()) {
            let Some(halves) = meeting.halves else { continue };
            let basis = json!(meeting.basis).as_str().unwrap_or_default().to_owned();
            let mut row = vec![meeting.round.to_string(), title, meeting.date.clone(), basis];
            for (at, player) in meeting.players.map(|it| &self.entrants[it]).into_iter().enumerate()
            {
                row.extend([
                    player.name.clone(),
                    meeting.sides[at].clone(),
                    meeting.bids[at].clone(),
                    (f64::from(halves[at]) / 2.0).to_string(),
                    player.rating.map(|rating| rating.to_string()).unwrap_or_default(),
                    player.card().fingerprint().to_string(),
                ]);
            }
            _ = writer.write_record(row.iter().map(|cell| defused(cell)));
        }
        writer.into_inner().unwrap_or_default()
    }
}
