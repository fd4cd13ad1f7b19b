//! The usual mail providers, from their own help pages.

pub struct Provider {
    pub name: &'static str,
    /// One that ends in a dot stands for every country: `yahoo.` is `yahoo.de` and `yahoo.co.uk`.
    domains: &'static [&'static str],
    pub smtp: &'static str,
    pub imap: &'static str,

    /// How to get what it takes for a password.
    pub advice: &'static str,
}

pub const ANY_PROVIDER: &str = "Most providers refuse your ordinary password here. Make an app password in your account's security settings, and use that.";

/// A provider with this advice takes only an OAuth2 token.
pub const MICROSOFT: &str = "Microsoft takes no password or app password, only an OAuth2 token. Name a program that prints one with `--password-command`, or play with `pbem send --eml`, which needs no login.";

pub const PROVIDERS: [Provider; 7] = [
    Provider {
        name: "gmail",
        domains: &["gmail.com", "googlemail.com"],
        smtp: "tls://smtp.gmail.com:465",
        imap: "tls://imap.gmail.com:993",
        advice: "Gmail refuses your ordinary password. Turn on 2-step verification, make an app password at https://myaccount.google.com/apppasswords, and use that.",
    },
    Provider {
        name: "yahoo",
        domains: &["yahoo.", "ymail.com", "rocketmail.com"],
        smtp: "tls://smtp.mail.yahoo.com:465",
        imap: "tls://imap.mail.yahoo.com:993",
        advice: "Yahoo refuses your ordinary password. Make an app password under Account Security, and use that.",
    },
    Provider {
        name: "aol",
        domains: &["aol.com"],
        smtp: "tls://smtp.aol.com:465",
        imap: "tls://imap.aol.com:993",
        advice: "AOL refuses your ordinary password. Make an app password under Account Security, and use that.",
    },
    Provider {
        name: "icloud",
        domains: &["icloud.com", "me.com", "mac.com"],
        smtp: "starttls://smtp.mail.me.com:587",
        imap: "tls://imap.mail.me.com:993",
        advice: "iCloud refuses your ordinary password. Make an app password (\"app-specific\") at https://account.apple.com, and use that.",
    },
    Provider {
        name: "fastmail",
        domains: &["fastmail.com", "fastmail.fm"],
        smtp: "tls://smtp.fastmail.com:465",
        imap: "tls://imap.fastmail.com:993",
        advice: "Fastmail refuses your ordinary password. Make an app password under Privacy & Security, and use that. Its Basic plan lets no program sign in.",
    },
    Provider {
        name: "outlook",
        domains: &["outlook.", "hotmail.", "live.", "msn.com"],
        smtp: "starttls://smtp-mail.outlook.com:587",
        imap: "tls://outlook.office365.com:993",
        advice: MICROSOFT,
    },
    Provider {
        name: "microsoft365",
        domains: &[],
        smtp: "starttls://smtp.office365.com:587",
        imap: "tls://outlook.office365.com:993",
        advice: MICROSOFT,
    },
];

pub fn of_domain(domain: &str) -> Option<&'static Provider> {
    let is_country = |ending: &str| {
        let code = ending.strip_prefix("co.").or(ending.strip_prefix("com.")).unwrap_or(ending);
        code == "com" || code.len() == 2
    };
    let matches = |known: &&str| {
        domain == *known
            || known.ends_with('.') && domain.strip_prefix(known).is_some_and(is_country)
    };
    // Yahoo Japan is another company, with other servers.
    PROVIDERS.iter().find(|it| it.domains.iter().any(matches) && domain != "yahoo.co.jp")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mail::Server;

    #[test]
    fn a_provider_is_known_by_its_domains_and_no_others() {
        let name = |domain| of_domain(domain).map(|provider| provider.name);
        assert_eq!(name("googlemail.com"), Some("gmail"));
        assert_eq!(name("yahoo.co.uk"), Some("yahoo"));
        assert_eq!(name("hotmail.fr"), Some("outlook"));
        assert_eq!(name("me.com"), Some("icloud"));
        for other in ["gmail.com.example.org", "live.example.org", "notgmail.com", "yahoo.co.jp"] {
            assert_eq!(name(other), None, "{other}");
        }
    }

    #[test]
    fn every_preset_is_encrypted_and_explains_its_login() {
        for provider in PROVIDERS {
            for server in [provider.smtp, provider.imap] {
                assert_eq!(Server::try_from(server.to_owned()).unwrap().to_string(), server);
                assert!(!server.starts_with("plain"));
            }
            assert!(provider.advice.contains("app password"));
        }
    }
}
