//! Which servers' certificates to trust: those that the system does, and those of `--ca`.

use std::sync::Arc;

use rustls::CertificateError::{ExpiredContext, NotValidForNameContext, NotValidYetContext};
use rustls::Error::InvalidCertificate;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use rustls_platform_verifier::Verifier;

/// `named` holds the certificates of `--ca`.
pub fn config(named: Vec<CertificateDer<'static>>) -> Result<ClientConfig, Error> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is quick to build anywhere"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let system = match named.is_empty() {
        true => Verifier::new(provider.clone())?,
        false => Verifier::new_with_extra_roots(named.clone(), provider.clone())?,
    };
    let config = ClientConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions()?.dangerous();
    Ok(config
        .with_custom_certificate_verifier(Arc::new(Trust { system, named }))
        .with_no_client_auth())
}

#[derive(Debug)]
struct Trust {
    system: Verifier,
    named: Vec<CertificateDer<'static>>,
}

/// `openssl req -x509` and Proton Bridge mark a server's certificate as an authority, and the system
/// may refuse that. The very certificate that the player has named needs nobody to vouch for it, so
/// only its dates and its names are checked. The handshake still proves that the server has its key.
fn check_named(own: &CertificateDer, name: &ServerName, now: UnixTime) -> Result<(), Error> {
    let own = ParsedCertificate::try_from(own)?;
    // With no authorities this always fails, but it looks at the dates first.
    let dated =
        verify_server_cert_signed_by_trust_anchor(&own, &RootCertStore::empty(), &[], now, &[]);
    if let Err(InvalidCertificate(ExpiredContext { .. } | NotValidYetContext { .. })) = dated {
        return dated;
    }
    match verify_server_name(&own, name) {
        // Unless it is told to, openssl lists no names.
        Err(InvalidCertificate(NotValidForNameContext { presented, .. }))
            if presented.is_empty() =>
        {
            Ok(())
        }
        verdict => verdict,
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.named.iter().any(|named| named == own) {
            true => check_named(own, name, now).map(|()| ServerCertVerified::assertion()),
            false => self.system.verify_server_cert(own, chain, name, ocsp, now),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls12_signature(message, own, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls13_signature(message, own, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.system.supported_verify_schemes()
    }
}
