//! A log's own lines, pasted among other text.

use pbem_core::{Hint, advice};

use super::kinds::EVENT;
use super::mime::lines;
use crate::failure::Failure;

const SLIP: &[u8] = b"{\"pbem_slip\":";
/// A thread has the latest at its top.
const MOST_RUNS: usize = 100;

/// Each run of events, in order. One that is not a whole log, line for line, is damage.
pub fn all_in(text: &[u8]) -> Vec<Result<Vec<u8>, Failure>> {
    let (mut runs, mut next) = (Vec::<Result<_, _>>::new(), 0);
    for line in
        lines(text).map(unquoted).filter(|line| line.starts_with(EVENT) || line.starts_with(SLIP))
    {
        if line.starts_with(SLIP) {
            runs.last_mut()
                .into_iter()
                .flatten()
                .for_each(|log: &mut Vec<u8>| log.extend([line, b"\n"].concat()));
            continue;
        }
        let is_numbered =
            |seq: usize| line[EVENT.len()..].starts_with(format!("{seq},").as_bytes());
        if is_numbered(0) || runs.is_empty() {
            runs.push(Ok(Vec::new()));
            next = 0;
        }
        match runs.last_mut() {
            Some(Ok(log)) if is_numbered(next) && line.ends_with(b"\"}") => {
                log.extend([line, b"\n"].concat())
            }
            Some(run @ Ok(_)) => *run = Err(broken()),
            _ => {}
        }
        next += 1;
        if runs.len() == MOST_RUNS {
            break;
        }
    }
    runs
}

fn unquoted(line: &[u8]) -> &[u8] {
    let marks = line.iter().take_while(|byte| b"> \t".contains(byte)).count();
    line[marks..].trim_ascii_end()
}

fn broken() -> Failure {
    Failure::new("a game was pasted as text, and damaged on the way: lines are broken or missing")
        .hint("This accuses nobody. Ask for the game as an attachment.")
        .hint(advice!(
            "Or the sender can paste what ",
            Hint::SendAgain.with("--text"),
            " prints, which mail cannot spoil."
        ))
}
