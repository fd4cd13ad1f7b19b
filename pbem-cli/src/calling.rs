//! Calling a club over HTTP.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

const LARGEST_REPLY: u64 = 256 << 20;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    #[allow(deprecated, reason = "as for mail")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);

    let config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0);
    config.timeout_global(Some(Duration::from_secs(120))).build().into()
});

pub fn call(address: &str, body: &str, seconds: u32) -> Result<String, String> {
    let patience = Some(Duration::from_secs(seconds.into()));
    let request =
        AGENT.post(address).config().timeout_connect(patience).timeout_send_body(patience);
    let request = request.timeout_recv_response(patience).build();
    let mut response = request.send(body).map_err(|error| match error {
        ureq::Error::Timeout(_) => "it does not answer".to_owned(),
        error => error.to_string(),
    })?;
    let text = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_string();
    match response.status().as_u16() {
        200 => text.map_err(|error| error.to_string()),
        400 => Err(text.unwrap_or_default()),
        _ => Err(format!("it answers {}", response.status())),
    }
}
