//! Events, slips and seals that no program would sign, written from `docs/format.md`.

use std::convert::Infallible;

use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signer, SigningKey};
use hpke::rand_core::{TryCryptoRng, TryRng, utils};
use hpke::{Deserializable, OpModeS, Serializable};
use pbem_core::{Hex, Key, Log};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::copies::Copy;
use crate::luck::Luck;
use crate::network::SLIPS_A_SEAT;
use crate::world::BOB;

/// What a box has besides its text, which comes in blocks.
const BOX_OVERHEAD: usize = 48;
const BLOCK: usize = 256;

/// All that is signed here is ASCII with its members in order, which is its canonical form.
fn hash(text: String) -> Hex<32> {
    Hex(Sha256::digest(text).into())
}

fn sign(key: &Key, text: String) -> Value {
    let signer = SigningKey::from_bytes(&hash(format!("pbem/1/key/sign:{}", key.seed())).0);
    json!(Hex(signer.sign(text.as_bytes()).to_bytes()))
}

fn slip(on: &Copy, key: &Key, kind: &str, body: Value) -> String {
    let at = &on.log.entries()[0].at;
    let mut slip = json!({"game": on.events[0].id, "on": on.last().id, "by": BOB, "kind": kind, "body": body, "at": at});
    slip["sig"] = sign(key, format!("pbem/2/slip:{}", hash(slip.to_string())));
    format!("{}\n", json!({"pbem_slip": slip}))
}

/// Values near the limit of nesting fit in a box, and perhaps not in the event that reveals them.
fn oddity(luck: &mut Luck) -> Value {
    match luck.below(4) {
        0 => json!(7),
        1 => json!({"look": {"counter": 9}}),
        _ => (0..27 + luck.below(6)).fold(json!("x"), |inner, _| json!([inner])),
    }
}

#[derive(Default)]
pub struct Forger {
    /// The commitment and opening of each seal that he has made up.
    openings: Vec<(Value, Value)>,
}

impl Forger {
    /// The log with one thing changed in the events from `first` on, and what that is.
    pub fn turn(
        &mut self,
        log: &Log,
        first: usize,
        key: &Key,
        luck: &mut Luck,
    ) -> (String, &'static str) {
        let text = log.text();
        let mut events: Vec<Value> =
            text.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let seal = events[first..].iter().rposition(|it| it["kind"] == "seal");
        let changed = seal.map_or(events.len() - 1, |at| first + at);
        let body = &mut events[changed]["body"];
        let how = if seal.is_some() {
            self.reseal(body, log, luck)
        } else {
            let member = luck.pick(body.as_object_mut().unwrap().values_mut());
            member.into_iter().for_each(|member| *member = oddity(luck));
            "a member changed"
        };
        let mut prev = events[changed]["prev"].clone();
        let mut lines = Vec::from_iter(text.lines().take(changed).map(str::to_owned));
        for event in &mut events[changed..] {
            event["prev"] = prev;
            event.as_object_mut().unwrap().remove("sig");
            let id = hash(format!("pbem/1/event:{event}"));
            (event["sig"], prev) = (sign(key, format!("pbem/1/sign:{id}")), json!(id));
            lines.push(event.to_string());
        }
        (lines.join("\n") + "\n", how)
    }

    /// The reveal of a seal that he made up, or else orders for the open round.
    pub fn slips(&mut self, on: &Copy, key: &Key, luck: &mut Luck) -> (Vec<String>, &'static str) {
        for event in on.events.iter().rev() {
            let commit = [&event.body["commit"], &event.body["slip"]["body"]["commit"]];
            let made_up = self.openings.iter().find(|(it, _)| commit.contains(&it));
            if let Some((_, opening)) = made_up.filter(|_| !luck.one_in(4)) {
                let body =
                    json!({"seal": event.seq, "salt": opening["salt"], "value": opening["value"]});
                return (vec![slip(on, key, "reveal", body)], "a slip that reveals his odd seal");
            }
        }
        let round = 1 + on.events.iter().filter(|it| it.kind == "close").count();
        let holders = on.log.game().seats().iter().filter(|it| it.name == BOB || it.is_referee());
        let boxes = Vec::from_iter(holders.map(|seat| json!({"to": seat.name})));
        let mut body =
            json!({"label": format!("orders {round} (bob)"), "round": round, "boxes": boxes});
        let how = self.reseal(&mut body, &on.log, luck);
        let (count, how) =
            if luck.one_in(4) { (SLIPS_A_SEAT, "a flood of slips") } else { (1, how) };
        let revised = |counter| {
            body["counter"] = json!(counter);
            slip(on, key, "seal", body.clone())
        };
        ((0..count).map(revised).collect(), how)
    }

    fn reseal(&mut self, seal: &mut Value, log: &Log, luck: &mut Luck) -> &'static str {
        let (salt, value, label) = (Hex(luck.bytes()), oddity(luck), seal["label"].clone());
        let sealed = json!({"game": log.game().id(), "by": BOB, "label": label, "salt": salt, "value": value});
        let (commit, opening) =
            (hash(format!("pbem/1/seal:{sealed}")), json!({"salt": salt, "value": value}));
        let (is_spoilt, is_block) =
            (luck.one_in(4), label.as_str().is_some_and(|it| it.contains('/')));
        for held in seal["boxes"].as_array_mut().unwrap() {
            let to = held["to"].as_str().unwrap();
            let Some(card) = log.game().seat(to).unwrap().card else { continue };
            // The rules fix the size of a block's box.
            let fixed = held["box"]
                .as_str()
                .filter(|_| is_block)
                .map(|it| BASE64_STANDARD.decode(it).unwrap().len() - BOX_OVERHEAD);
            let mut plain = if is_spoilt && to != BOB {
                b"{}".into()
            } else {
                opening.to_string().into_bytes()
            };
            plain.resize(fixed.unwrap_or(plain.len().next_multiple_of(BLOCK)), b' ');
            let recipient: Hex<32> = serde_json::from_value(json!(card)["seal"].take()).unwrap();
            let ephemeral = hash(format!("pbem/1/eph:{salt}:{commit}:{to}"));
            held["box"] = json!(boxed(recipient, ephemeral, commit, &plain));
        }
        seal["commit"] = json!(commit);
        self.openings.push((json!(commit), opening));
        if is_spoilt { "a seal whose boxes are spoilt" } else { "a seal of an odd value" }
    }
}

fn boxed(to: Hex<32>, ephemeral: Hex<32>, commit: Hex<32>, plain: &[u8]) -> String {
    use hpke::{aead::ChaCha20Poly1305, kdf::HkdfSha256, kem::X25519HkdfSha256};
    let (enc, ciphertext) =
        hpke::single_shot_seal_with_rng::<ChaCha20Poly1305, HkdfSha256, X25519HkdfSha256>(
            &OpModeS::Base,
            &Deserializable::from_bytes(&to.0).unwrap(),
            format!("pbem/1/box:{commit}").as_bytes(),
            plain,
            &[],
            &mut Fixed(ephemeral.0),
        )
        .unwrap();
    BASE64_STANDARD.encode([enc.to_bytes().as_slice(), &ciphertext].concat())
}

/// Stands in for the randomness of HPKE's ephemeral key.
struct Fixed([u8; 32]);

impl TryRng for Fixed {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(&self.0);
        Ok(())
    }
}

impl TryCryptoRng for Fixed {}
