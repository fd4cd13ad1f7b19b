//! Files as they arrive: logs, mails and pasted text, and scenarios.

use std::io::Write;
use std::path::Path;

use data_encoding::{BASE32_NOPAD, BASE64_MIME};
use flate2::{Compression, write::DeflateEncoder};
use pbem_client::parcels::wrapping;
use pbem_core::{Hash, Hex, Log, Replay, Scenario, Slip, judge};
use sha2::{Digest, Sha256};

use crate::{games, signed};

/// The format's vectors, each also in UTF-16 and as a proof.
pub fn logs() -> Vec<Vec<u8>> {
    let folder = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name).read_dir().unwrap();
    let vectors = ["../fixtures/vectors", "../fixtures/vectors-2"].into_iter().flat_map(folder);
    let texts = vectors.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap());
    let forms = |text: String| {
        let wide = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
        let proof = format!("{{\"pbem_proof\":1,\"events\":9,\"at\":8}}\n{text}");
        [wide.collect(), proof.into_bytes(), text.into_bytes()]
    };
    texts.flat_map(forms).collect()
}

pub fn log(input: &[u8]) {
    if let Ok(log) = judge(input, Replay::default().telling_from(0)) {
        assert_eq!(Log::verify(log.text().as_bytes()).unwrap().head(), log.head());
        Slip::all_in(input).iter().flatten().for_each(|slip| _ = log.check_slip(slip));
    }
}

/// A block as `docs/format-files.md` has it.
fn block(game: Hash, packed: &[u8]) -> String {
    let payload = [&game.0, packed].concat();
    let letters = BASE32_NOPAD.encode(&[&payload[..], &Sha256::digest(&payload)[..8]].concat());
    format!("BEGIN PBEM 1\n{letters}\nEND PBEM 1\n")
}

fn deflate(text: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text).and_then(|()| encoder.finish()).unwrap()
}

pub fn pastes() -> Vec<Vec<u8>> {
    let log = games::bots(games::invite(Scenario::bare()).unwrap(), 2).unwrap();
    let (game, text, rest) = (log.game().id(), log.text(), log.text_from(1));
    let (head, tail) = (
        block(game, &deflate(&text.as_bytes()[..text.len() - rest.len()])),
        block(game, &deflate(rest.as_bytes())),
    );
    let headers = "From: =?utf-8?Q?Zo=C3=AB?= <zoe@example.org>\r\nTo: bob@example.org\r\nMessage-ID: <1@example.org>\r\nSubject: Ice\r\nMIME-Version: 1.0\r\n";
    let mail = format!(
        "{headers}Content-Type: multipart/mixed; boundary=\"b\"\r\n\r\n\
        --b\r\nContent-Type: text/html; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<p>&gt; caf=E9=\r\n{tail}</p>\r\n\
        --b\r\nContent-Disposition: attachment; filename*=utf-8''ice.pbem\r\nContent-Transfer-Encoding: base64\r\n\r\n{}\r\n--b--\r\n",
        BASE64_MIME.encode(text.as_bytes())
    );
    let texts = [
        format!("{head}{tail}"),
        tail.replace('\n', "\nBob> "),
        format!("{headers}Content-Type: message/rfc822\r\n\r\n{mail}"),
        format!(
            "From zoe Fri Jan  1 00:00:00 2027\n{mail}\nFrom bob Fri Jan  1 00:00:00 2027\n{headers}\r\n{head}"
        ),
        format!("{}\n{mail}", mail.len()),
        format!("\0{rest}"),
        format!("\0{}", include_str!("../../fixtures/vectors-2/sound-slip-after-the-log.pbem")),
        mail,
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([[&[1], &deflate(text.as_bytes())[..]].concat()])
        .collect()
}

/// No mutation would get past a block's checksum, so a first byte of 0 or 1 has the rest wrapped.
pub fn pasted(input: &[u8]) {
    let file = match input {
        [0, events @ ..] => block(Hex([0; 32]), &deflate(events)).into_bytes(),
        [1, packed @ ..] => block(Hex([0; 32]), packed).into_bytes(),
        _ => input.to_vec(),
    };
    _ = wrapping::one_log(file, None, &|_| true);
}

pub fn scenarios() -> Vec<Vec<u8>> {
    Scenario::shipped_names()
        .filter_map(Scenario::shipped_text)
        .chain([games::DECKS])
        .map(Vec::from)
        .collect()
}

pub fn scenario(input: &[u8]) {
    if let Ok(log) = Scenario::parse(&String::from_utf8_lossy(input)).and_then(games::invite) {
        signed::play_some(log, input.len() % 4 * 3);
    }
}
