//! Terelius and Wikström's proof that one pile is another, shuffled and locked afresh.
//!
//! The letters are those of `docs/format.md`. The prover's arithmetic is constant-time, and it
//! never looks anything up by a secret place.

use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::ristretto::RistrettoBasepointTable;
use curve25519_dalek::traits::{MultiscalarMul, VartimeMultiscalarMul};
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use super::{
    Locked, Point, Scalar, Word, pack, point, read_scalar, read_words, scalar, spell, unpack, wide,
};
use crate::crypto::{Chance, Hex, hash};

/// A shuffle that has been made. Its proof must wait for the id of the event before it.
pub(crate) struct Shuffler {
    joint: Word,
    before: Vec<Locked>,
    pub after: Vec<Locked>,
    /// For each new place, the old place of its card and the `r` that was added to it.
    sources: Zeroizing<Vec<u32>>,
    r: Zeroizing<Vec<Scalar>>,
    seed: Zeroizing<[u8; 32]>,
}

impl std::fmt::Debug for Shuffler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Shuffler")
    }
}

impl Shuffler {
    /// `None` if something is not a point.
    pub fn new(joint: Word, before: Vec<Locked>, chance: &mut Chance) -> Option<Self> {
        let mut sources: Zeroizing<Vec<u32>> = Vec::from_iter(0..before.len() as u32).into();
        for last in 1..sources.len() {
            let (chosen, (earlier, rest)) = (chance.below(last + 1), sources.split_at_mut(last));
            for (at, source) in earlier.iter_mut().enumerate() {
                u32::conditional_swap(source, &mut rest[0], at.ct_eq(&chosen));
            }
        }
        Self::arranging(joint, before, sources, chance)
    }

    pub(super) fn arranging(
        joint: Word,
        before: Vec<Locked>,
        sources: Zeroizing<Vec<u32>>,
        chance: &mut Chance,
    ) -> Option<Self> {
        let (y, [a, b]) = (RistrettoBasepointTable::create(&unpack(&joint)?), halves(&before)?);
        let r = scalars(before.len(), chance);
        let after = sources.iter().zip(r.iter()).map(|(&source, r)| Locked {
            a: pack(&(pick(0.., &a, source) + &y * r)),
            b: pack(&(pick(0.., &b, source) + Point::mul_base(r))),
        });
        let after = after.collect();
        Some(Self { joint, before, after, sources, r, seed: chance.bytes().into() })
    }

    pub fn prove(&self, context: &str) -> String {
        let n = self.after.len();
        // Masks that served for two contexts would give the order away.
        let seed = Zeroizing::new(format!("{}:{context}", Hex(*self.seed)));
        let chance = &mut Chance::new(hash(&seed).0);
        let [h, l, p, q, s] = [n, n, n, n, 4].map(|count| scalars(count, chance));
        let (y, [a, b]) =
            (unpack(&self.joint).unwrap_or_default(), halves(&self.after).unwrap_or_default());
        let bases = bases(n);

        let placed: Vec<_> =
            h.iter().zip(&bases[1..]).map(|(h, f)| Point::mul_base(h) + f).collect();
        let commitments: Vec<_> =
            (0..n as u32).map(|j| pack(&pick(self.sources.iter().copied(), &placed, j))).collect();
        let (told, weights) = weigh(context, self.joint, &self.before, &self.after, &commitments);
        let u: Zeroizing<Vec<_>> =
            Vec::from_iter(self.sources.iter().map(|&j| pick(0.., &weights, j))).into();
        let mut chain = vec![bases[0]];
        for i in 0..n {
            chain.push(Point::mul_base(&l[i]) + u[i] * chain[i]);
        }

        let masked = |points: &[Point]| Point::multiscalar_mul(q.iter(), points);
        let t = [
            Point::mul_base(&s[0]),
            Point::mul_base(&s[1]),
            Point::mul_base(&s[2]) + masked(&bases[1..]),
            masked(&a) - s[3] * y,
            masked(&b) - Point::mul_base(&s[3]),
        ];
        let links = (0..n).map(|i| Point::mul_base(&p[i]) + q[i] * chain[i]);
        let k: Vec<_> = chain[1..].iter().map(pack).collect();
        let c = challenge(&told, &k, t.into_iter().chain(links));

        let weighed = |secrets: &[Scalar]| secrets.iter().zip(u.iter()).map(|(it, u)| it * u).sum();
        let last_link = l.iter().zip(u.iter()).fold(Scalar::ZERO, |sum, (l, u)| sum * u + l);
        let sums = Zeroizing::new([h.iter().sum(), last_link, weighed(&h), weighed(&self.r)]);
        let masks = s.iter().chain(p.iter()).chain(q.iter());
        let secrets = sums.iter().chain(l.iter()).chain(u.iter());
        let responses = masks.zip(secrets).map(|(mask, secret)| mask + c * secret);
        let responses = [c].into_iter().chain(responses).map(|it| Hex(it.to_bytes()));
        spell(commitments.into_iter().chain(k).chain(responses))
    }
}

pub(crate) fn is_shuffle(
    joint: Word,
    before: &[Locked],
    after: &[Locked],
    proof: &str,
    context: &str,
) -> bool {
    let n = before.len();
    let holds = || {
        let words = read_words(proof, 4 * n + 5)?;
        let points: Vec<_> = words[..2 * n].iter().map(unpack).collect::<Option<_>>()?;
        let numbers: Vec<_> = words[2 * n..].iter().map(read_scalar).collect::<Option<_>>()?;
        let (c, s, (p, q)) = (numbers[0], &numbers[1..5], numbers[5..].split_at(n));
        let (y, [a, b], [new_a, new_b]) = (unpack(&joint)?, halves(before)?, halves(after)?);
        let (told, u) = weigh(context, joint, before, after, &words[..n]);
        let (bases, commitments) = (bases(n), &points[..n]);
        let chain = [&bases[..1], &points[n..]].concat();

        let against: Vec<_> = u.iter().map(|u| -c * u).collect();
        let balance = |new: &[Point], old: &[Point]| {
            Point::vartime_multiscalar_mul(q.iter().chain(&against), new.iter().chain(old))
        };
        let t = [
            s[0] * G - c * (commitments.iter().sum::<Point>() - bases[1..].iter().sum::<Point>()),
            s[1] * G - c * (chain[n] - u.iter().product::<Scalar>() * bases[0]),
            balance(&bases[1..], commitments) + s[2] * G,
            balance(&new_a, &a) - s[3] * y,
            balance(&new_b, &b) - s[3] * G,
        ];
        let links = (0..n)
            .map(|i| Point::vartime_multiscalar_mul([p[i], q[i], -c], [G, chain[i], chain[i + 1]]));
        Some(c == challenge(&told, &words[n..2 * n], t.into_iter().chain(links)))
    };
    n > 0 && after.len() == n && holds() == Some(true)
}

/// Every `a`, and every `b`.
fn halves(pile: &[Locked]) -> Option<[Vec<Point>; 2]> {
    let half = |of: fn(&Locked) -> &Word| pile.iter().map(of).map(unpack).collect::<Option<_>>();
    Some([half(|card| &card.a)?, half(|card| &card.b)?])
}

/// `F`, from 0 to `n`.
fn bases(n: usize) -> Vec<Point> {
    (0..=n).map(|i| point(&format!("pbem/2/base:{i}"))).collect()
}

/// `told`, and each `u`.
fn weigh(
    context: &str,
    joint: Word,
    before: &[Locked],
    after: &[Locked],
    commitments: &[Word],
) -> (String, Vec<Scalar>) {
    let ([before, after], commitments) =
        ([before, after].map(Locked::spell_pile), spell(commitments.iter().copied()));
    let told = Hex(wide(&format!("pbem/2/shuffle:{context}:{joint}{before}{after}{commitments}")));
    let weights = (0..commitments.len() / 64).map(|j| scalar(&format!("pbem/2/weight:{told}:{j}")));
    (told.to_string(), weights.collect())
}

fn challenge(told: &str, chain: &[Word], masks: impl Iterator<Item = Point>) -> Scalar {
    let words = chain.iter().copied().chain(masks.map(|mask| pack(&mask)));
    scalar(&format!("pbem/2/challenge:{told}:{}", spell(words)))
}

fn scalars(count: usize, chance: &mut Chance) -> Zeroizing<Vec<Scalar>> {
    Vec::from_iter((0..count).map(|_| Scalar::from_bytes_mod_order_wide(&chance.bytes()))).into()
}

/// The item whose label is `wanted`, found by touching them all.
fn pick<T: ConditionallySelectable + Default>(
    labels: impl Iterator<Item = u32>,
    items: &[T],
    wanted: u32,
) -> T {
    let mut found = T::default();
    for (item, label) in items.iter().zip(labels) {
        found.conditional_assign(item, label.ct_eq(&wanted));
    }
    found
}
