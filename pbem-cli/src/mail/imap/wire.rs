//! A connection to the incoming server, bare or encrypted.

use std::fmt::Debug;
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::mail::Settings;
use crate::mail::server::Security;
use crate::mail::snag::Snag;

pub trait Wire: AsyncRead + AsyncWrite + Unpin + Send + Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + Debug> Wire for T {}

/// Still bare if the server is to be asked for STARTTLS.
pub async fn connect(settings: &Settings) -> Result<Box<dyn Wire>, Snag> {
    let server = &settings.imap;
    let failed = |error: std::io::Error| Snag::connection(server, &error.to_string());
    let tcp = TcpStream::connect((server.host.as_str(), server.port)).await.map_err(failed)?;
    // Each write is a whole command, so there is nothing to gain by holding it back.
    _ = tcp.set_nodelay(true);
    match server.security {
        Security::Tls => encrypt(Box::new(tcp), settings).await,
        Security::StartTls | Security::Plain => Ok(Box::new(tcp)),
    }
}

pub async fn encrypt(wire: Box<dyn Wire>, settings: &Settings) -> Result<Box<dyn Wire>, Snag> {
    let failed =
        |error: &dyn std::error::Error| Snag::connection(&settings.imap, &error.to_string());
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots.add_parsable_certificates(settings.authorities()?);
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is quick to build anywhere"
    )]
    let config = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().map_err(|error| failed(&error))?;
    let config = config.with_root_certificates(roots).with_no_client_auth();
    let name = ServerName::try_from(settings.imap.host.clone()).map_err(|error| failed(&error))?;
    let tls = TlsConnector::from(Arc::new(config)).connect(name, wire).await;
    Ok(Box::new(tls.map_err(|error| failed(&error))?))
}
