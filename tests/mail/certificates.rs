//! Which servers are trusted with the password.

use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

use super::office::{Office, PASSWORD};
use super::*;

/// As `openssl req -x509` and Proton Bridge make one: marked as an authority.
fn authority(names: &[&str]) -> CertificateParams {
    let names: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
    let mut params = CertificateParams::new(names).unwrap();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

/// Whether both servers are given the password, when they show `shown` and `--ca` names `named`.
fn is_trusted(shown: &Certificate, key: &KeyPair, named: &Certificate) -> bool {
    let (office, circle) = (Office::open_as(shown, key), Circle::new());
    let alice = circle.player("alice").with_env("PBEM_MAIL_PASSWORD", PASSWORD);
    circle.write("ca.pem", named.pem());
    alice.ok(&format!("{} --ca ca.pem --no-test", office.setup("alice", "tls")));
    let took =
        ["mail test", "fetch"].map(|line| alice.command(line).output().unwrap().status.success());
    assert_eq!([!office.state().heard.is_empty(); 2], took);
    took[0]
}

#[test]
fn a_servers_own_certificate_is_trusted_once_named() {
    let key = KeyPair::generate().unwrap();
    for (names, trusted) in [(&["127.0.0.1"][..], true), (&[], true), (&["mail.club.test"], false)]
    {
        let own = authority(names).self_signed(&key).unwrap();
        assert_eq!(is_trusted(&own, &key, &own), trusted, "{names:?}");
    }
}

#[test]
fn a_named_certificate_still_needs_its_dates_and_its_key() {
    let (key, other_key) = (KeyPair::generate().unwrap(), KeyPair::generate().unwrap());
    for (from, to) in [(2001, 2002), (3001, 3002)] {
        let mut params = authority(&["127.0.0.1"]);
        params.not_before = rcgen::date_time_ymd(from, 1, 1);
        params.not_after = rcgen::date_time_ymd(to, 1, 1);
        let own = params.self_signed(&key).unwrap();
        assert!(!is_trusted(&own, &key, &own), "{from}");
    }
    let own = authority(&["127.0.0.1"]).self_signed(&key).unwrap();
    let lookalike = authority(&["127.0.0.1"]).self_signed(&other_key).unwrap();
    assert!(!is_trusted(&own, &other_key, &own) && !is_trusted(&lookalike, &other_key, &own));
}

#[test]
fn a_named_authority_vouches_for_the_name_that_it_signed() {
    let mut params = authority(&[]);
    params.distinguished_name.push(rcgen::DnType::CommonName, "The club");
    let circle = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    for (name, trusted) in [("127.0.0.1", true), ("mail.club.test", false)] {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        // What macOS asks of a server's certificate.
        params.extended_key_usages = vec![rcgen::ExtendedKeyUsagePurpose::ServerAuth];
        params.not_before = (std::time::SystemTime::now() - Duration::from_secs(3600)).into();
        params.not_after = params.not_before + Duration::from_secs(7200);
        let own = params.signed_by(&key, &circle).unwrap();
        assert_eq!(is_trusted(&own, &key, circle.as_ref()), trusted, "{name}");
    }
}

#[test]
fn a_bad_certificate_stops_everything_before_the_password() {
    let circle = Circle::new();
    let alice = circle.player("alice").with_env("PBEM_MAIL_PASSWORD", PASSWORD);
    let (office, certificate) = Office::open_with_certificate("127.0.0.1");
    let (misnamed, other) = Office::open_with_certificate("mail.club.test");
    circle.write("ca.pem", certificate);
    circle.write("other.pem", other);
    for (office, ca) in [(&office, ""), (&office, "--ca other.pem"), (&misnamed, "--ca other.pem")]
    {
        let setup = format!("{} {ca}", office.setup("alice", "tls"));
        alice.exits(2, &setup).says("certificate of 127.0.0.1 cannot be trusted");
        alice.ok("mail").says("not set up");
        alice.ok(&format!("{setup} --no-test"));
        alice.exits(2, "fetch").says("certificate of 127.0.0.1 cannot be trusted");
        alice.exits(2, "watch").says("certificate");
        alice.ok("mail off");
        assert!(office.state().heard.is_empty());
    }
    alice.ok(&format!("{} --ca ca.pem", office.setup("alice", "tls"))).says("took the login");
}

#[test]
fn a_server_without_tls_is_never_given_the_password() {
    let (office, circle) = (Office::open(), Circle::new());
    let alice = circle.player("alice").with_env("PBEM_MAIL_PASSWORD", PASSWORD);
    for (scheme, cause) in [("starttls", "offers no TLS"), ("tls", "does not speak TLS")] {
        alice.ok(&format!("{} --no-test", office.setup("alice", scheme)));
        alice.exits(2, "mail test").says(cause);
        alice.exits(2, "fetch").says(cause);
    }
    assert!(office.state().heard.iter().all(|it| !it.contains("AUTH") && !it.contains("LOGIN")));
}
