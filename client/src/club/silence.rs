//! A referee's own record of when he could not reach a club. One that runs behind a broken proxy knows
//! nothing of it, and its receipts run on.

use serde::{Deserialize, Serialize};

use super::calling::enquire;
use super::wire::Call;
use crate::failure::Result;
use crate::records::{Home, KnownClub};

/// In seconds. Less may be only his own line.
const LONGEST_PAUSE: i64 = 300;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Silence {
    /// Since when it has not answered, if it still does not.
    since: Option<i64>,
    /// When it last came back from more than a pause.
    ended: Option<i64>,
}

impl Silence {
    fn after_calling(self, answers: bool, now: i64) -> Self {
        let was_long = self.since.is_some_and(|since| now - since > LONGEST_PAUSE);
        match answers {
            true => Self { since: None, ended: was_long.then_some(now).or(self.ended) },
            false => Self { since: self.since.or(Some(now)), ..self },
        }
    }
}

fn file_of(club: &KnownClub) -> String {
    format!("club/receipts/silence-{:.32}.json", club.card.fingerprint())
}

impl Home {
    fn silence(&self, club: &KnownClub) -> Result<Silence> {
        Ok(self.read_json(&file_of(club), "Delete it.")?.unwrap_or_default())
    }

    /// Gives whether the club answers, and notes that.
    pub(crate) fn try_club(&self, club: &KnownClub) -> Result<bool> {
        let answers = enquire(self, &club.address, &Call::default()).is_ok();
        let before = self.silence(club)?;
        let after = before.after_calling(answers, self.now());
        if after != before {
            self.lock()?.write_json(&file_of(club), &after)?;
        }
        Ok(answers)
    }

    pub(crate) fn has_missed_club_since(&self, club: &KnownClub, time: i64) -> Result<bool> {
        Ok(self.silence(club)?.ended >= Some(time))
    }
}

#[cfg(test)]
mod tests {
    use super::Silence;

    #[test]
    fn only_a_long_silence_is_remembered_and_from_its_end() {
        let ended = |calls: &[(bool, i64)]| {
            let call = |silence: Silence, &(answers, at)| silence.after_calling(answers, at);
            calls.iter().fold(Silence::default(), call).ended
        };
        assert_eq!(ended(&[(true, 0), (false, 1000), (true, 1030), (true, 9000)]), None);
        let outage = [(false, 0), (false, 200), (true, 400), (false, 500), (true, 510)];
        assert_eq!(ended(&outage), Some(400));
    }
}
