//! ECVRF-EDWARDS25519-SHA512-TAI (RFC 9381).
//!
//! The crate is unaudited and takes `s` modulo the group order, so only this file touches it, and
//! adds the format's checks.

use curve25519_dalek::Scalar;
use ed25519_dalek::SigningKey;
use vrf_rfc9381::ec::edwards25519::EdVrfProof;
use vrf_rfc9381::ec::edwards25519::tai::{
    EdVrfEdwards25519TaiPublicKey, EdVrfEdwards25519TaiSecretKey,
};
use vrf_rfc9381::{Proof, Prover, Verifier};

use super::Hex;
use super::keys::is_prime_order_point;

/// RFC 9381 derives its key pair exactly as Ed25519 does.
pub(super) fn public_key(secret: &[u8; 32]) -> Hex<32> {
    Hex(SigningKey::from_bytes(secret).verifying_key().to_bytes())
}

pub(super) fn prove(secret: &[u8; 32], alpha: &[u8]) -> Hex<80> {
    let proof = EdVrfEdwards25519TaiSecretKey::from_slice(secret).and_then(|key| key.prove(alpha));
    let proof = proof.expect("proving fails once in 2^256").encode_to_pi();
    Hex(proof.try_into().expect("a proof has 80 bytes"))
}

/// The `beta` of a valid proof.
pub(super) fn verify(public: &Hex<32>, alpha: &[u8], proof: &Hex<80>) -> Option<Hex<64>> {
    let (gamma, s) = (proof.0.first_chunk()?, proof.0.last_chunk()?);
    if !is_prime_order_point(gamma) || bool::from(Scalar::from_canonical_bytes(*s).is_none()) {
        return None;
    }
    let key = EdVrfEdwards25519TaiPublicKey::from_slice(&public.0).ok()?;
    Some(Hex(key.verify(alpha, EdVrfProof::decode_pi(&proof.0).ok()?).ok()?.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// RFC 9381, appendix B.3, examples 16 to 18: secret key, public key, alpha, proof and beta.
    const EXAMPLES: [[&str; 5]; 3] = [
        [
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
            "",
            "8657106690b5526245a92b003bb079ccd1a92130477671f6fc01ad16f26f723f26f8a57ccaed74ee\
             1b190bed1f479d9727d2d0f9b005a6e456a35d4fb0daab1268a1b0db10836d9826a528ca76567805",
            "90cf1df3b703cce59e2a35b925d411164068269d7b2d29f3301c03dd757876ff\
             66b71dda49d2de59d03450451af026798e8f81cd2e333de5cdf4f3e140fdd8ae",
        ],
        [
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
            "72",
            "f3141cd382dc42909d19ec5110469e4feae18300e94f304590abdced48aed5933bf0864a62558b3e\
             d7f2fea45c92a465301b3bbf5e3e54ddf2d935be3b67926da3ef39226bbc355bdc9850112c8f4b02",
            "eb4440665d3891d668e7e0fcaf587f1b4bd7fbfe99d0eb2211ccec90496310eb\
             5e33821bc613efb94db5e5b54c70a848a0bef4553a41befc57663b56373a5031",
        ],
        [
            "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
            "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
            "af82",
            "9bc0f79119cc5604bf02d23b4caede71393cedfbb191434dd016d30177ccbf8096bb474e53895c36\
             2d8628ee9f9ea3c0e52c7a5c691b6c18c9979866568add7a2d41b00b05081ed0f58ee5e31b3a970e",
            "645427e5d00c62a23fb703732fa5d892940935942101e456ecca7bb217c61c45\
             2118fec1219202a0edcf038bb6373241578be7217ba85a2687f7a0310b2df19f",
        ],
    ];

    #[test]
    fn the_rfc_examples_hold() {
        for [secret, public, alpha, proof, beta] in EXAMPLES {
            let (secret, alpha) = (Hex::parse(secret).unwrap().0, hex::decode(alpha).unwrap());
            assert_eq!(public_key(&secret).to_string(), public);
            let made = prove(&secret, &alpha);
            assert_eq!(made.to_string(), proof);
            assert_eq!(verify(&public_key(&secret), &alpha, &made), Hex::parse(beta));
            assert_eq!(verify(&public_key(&secret), b"another ask", &made), None);
        }
    }

    #[test]
    fn s_plus_the_group_order_is_refused() {
        let mut proof = prove(&[1; 32], b"ask");
        let mut carry = 1;
        for (byte, order_less_one) in proof.0[48..].iter_mut().zip((-Scalar::ONE).to_bytes()) {
            carry += u16::from(*byte) + u16::from(order_less_one);
            (*byte, carry) = (carry as u8, carry >> 8);
        }
        assert_eq!(verify(&public_key(&[1; 32]), b"ask", &proof), None);
    }
}
