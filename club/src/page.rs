//! The page that a club serves, made ready once.

use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use pbem_client::records::zips::gzip;
use pbem_core::Hex;
use sha2::{Digest, Sha256};
use url::Url;

const MARK: &str = " data-pbem=\"page\"";
const OWN_ORIGIN: &str = " data-origin=\"own\"";
const WORKER: &str = "<script id=\"pbem-offline\" type=\"text/plain\">";

pub struct Page {
    plain: Bytes,
    packed: Bytes,
    tag: String,
    /// The service worker that it carries, with which it opens when the club is down.
    pub worker: Option<String>,
}

impl Page {
    pub fn new(html: &str, address: &str) -> Self {
        // Under a path it shares its host with other pages, which could read a key that has no passphrase.
        let is_alone = Url::parse(address).is_ok_and(|it| it.path() == "/");
        let origin = if is_alone { OWN_ORIGIN } else { "" };
        let html = html.replacen(OWN_ORIGIN, "", 1).replacen(
            MARK,
            &format!("{MARK} data-club=\"\"{origin}"),
            1,
        );
        let worker = html.split_once(WORKER).and_then(|(_, rest)| rest.split_once("</script>"));
        Self {
            packed: gzip(html.as_bytes()).into(),
            // It is weak, since it stands for both encodings.
            tag: format!("W/\"{:.32}\"", Hex::<32>(Sha256::digest(&html).into())),
            worker: worker.map(|(worker, _)| worker.to_owned()),
            plain: html.into(),
        }
    }

    pub fn answer(&self, asked: &HeaderMap) -> Response {
        let has = |name: HeaderName, word: &str| {
            asked.get(name).and_then(|it| it.to_str().ok()).is_some_and(|it| it.contains(word))
        };
        let headers = [
            (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
            (header::CACHE_CONTROL, "no-cache"),
            (header::VARY, "Accept-Encoding"),
            (header::ETAG, &self.tag),
        ];
        if has(header::IF_NONE_MATCH, &self.tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if has(header::ACCEPT_ENCODING, "gzip") {
            (headers, [(header::CONTENT_ENCODING, "gzip")], Html(self.packed.clone()))
                .into_response()
        } else {
            (headers, Html(self.plain.clone())).into_response()
        }
    }
}
