//! A mail address that is safe in a header and in a server's command.

use std::fmt;
use std::str::FromStr;

use email_address::EmailAddress;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ts_rs::TS)]
#[ts(type = "string")]
#[serde(try_from = "String")]
pub struct Address(String);

impl Address {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn domain(&self) -> &str {
        self.0.rsplit_once('@').map_or("", |(_, domain)| domain)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

/// Also takes an address as mail programs copy it: `Bob <bob@example.org>`, or after `mailto:`.
impl FromStr for Address {
    type Err = Failure;

    fn from_str(typed: &str) -> Result<Self, Failure> {
        let bare = typed.trim();
        let bracketed = bare.strip_suffix('>').and_then(|rest| rest.split_once('<'));
        let bare = bracketed.map_or(bare, |(_, inside)| inside).trim_start_matches("mailto:");
        let plain = |c: char| c.is_ascii_graphic() && !"\"\\<>(),;:[]".contains(c);
        match bare.split_once('@') {
            Some((user, domain))
                if bare.chars().all(plain)
                    && EmailAddress::is_valid_local_part(user)
                    && EmailAddress::is_valid_domain(domain) =>
            {
                Ok(Self(format!("{user}@{}", domain.to_ascii_lowercase())))
            }
            _ => Err(Failure::new(format!("`{typed:.100}` is not a mail address"))
                .hint("Write one address, in plain letters, like bob@example.org.")),
        }
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse().map_err(|failure: Failure| failure.reason)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_taken_as_people_copy_it() {
        for typed in [" bob@Example.ORG ", "Bob B. <bob@example.org>", "mailto:bob@example.org"] {
            assert_eq!(typed.parse::<Address>().unwrap().as_str(), "bob@example.org");
        }
    }

    #[test]
    fn nothing_but_one_address_passes() {
        for typed in ["bob", "a@b.org, c@d.org", "a@b.org\r\nBcc: c@d.org", "\"a b\"@c.org", "a@"] {
            assert!(typed.parse::<Address>().is_err(), "{typed}");
        }
    }
}
