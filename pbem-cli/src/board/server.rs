//! Serving the page to this computer's browser, and to nobody else.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderMap};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, Limited};
use pbem_api::{self as api, Api};
use pbem_client::failure::{Failure, Result};
use pbem_client::page;
use pbem_client::records::Home;
use pbem_club::{System, World, system};
use sha2::{Digest, Sha256};

use super::desktop::Board;

/// The largest log, in base64 and with room for a mail's own encoding.
const LARGEST_REQUEST: usize = 256 << 20;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    frame-src blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Site {
    port: u16,
    /// It is in the path and not in a cookie, which every other port of this host would be sent.
    token: String,
    api: Api,
}

/// Gives `tell` the page's address, and serves until the process is ended.
pub fn serve(home: Home, port: u16, tell: impl FnOnce(String)) -> Result<()> {
    let failure = |error| {
        Failure::new(format!("cannot listen on port {port}: {error}"))
            .hint("Leave out `--port`, and a free one is taken.")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failure)?;
    let port = listener.local_addr().map_err(failure)?.port();
    let token = hex::encode(&System.random()?[..16]);
    tell(format!("http://127.0.0.1:{port}/{token}/"));
    let site = Site { port, token, api: Api::new(home, Some(Box::new(Board::default()))) };
    system::serve(listener, Router::new().fallback(respond).with_state(Arc::new(site)))
        .map_err(|error| Failure::new(format!("the board has stopped: {error}")))
}

async fn respond(State(site): State<Arc<Site>>, request: Request) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, route(site, request).await)
}

async fn route(site: Arc<Site>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let Some(path) = site.admit(&head.method, head.uri.path(), &head.headers) else {
        return (StatusCode::FORBIDDEN, "Open the address that `pbem board` printed.\n")
            .into_response();
    };
    match (&head.method, page::find(path)) {
        (&Method::GET, Some((text, media_type))) => {
            ([(header::CONTENT_TYPE, media_type)], text).into_response()
        }
        (&Method::POST, _) if path == "api" => {
            let answer =
                answer(site, body).await.unwrap_or_else(|it| api::Response::from(it).json());
            ([(header::CONTENT_TYPE, "application/json")], answer).into_response()
        }
        _ => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

async fn answer(site: Arc<Site>, body: Body) -> Result<String> {
    // Room is made first, or a large module would be held twice.
    let mut request = Vec::with_capacity(LARGEST_REQUEST.min(body.size_hint().lower() as usize));
    let mut body = Limited::new(body, LARGEST_REQUEST);
    while let Some(part) = body.frame().await {
        let part = part.map_err(|_| Failure::new("that is too large for the board"))?;
        request.extend_from_slice(part.data_ref().map_or(&[], |it| it));
    }
    let answer = tokio::task::spawn_blocking(move || site.api.answer_json(&request)).await;
    answer.map_err(|error| Failure::new(format!("the board has a fault: {error}")))
}

impl Site {
    /// The path after the token, if the request is from our own page. The host is checked against
    /// DNS rebinding, and the origin against other sites' pages.
    fn admit<'a>(&self, method: &Method, path: &'a str, headers: &HeaderMap) -> Option<&'a str> {
        let host = headers.get(header::HOST)?.to_str().ok()?;
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_ours = matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string();
        let from_us = match headers.get(header::ORIGIN) {
            Some(origin) => *origin == format!("http://{host}"),
            None => method == Method::GET,
        };
        let (token, rest) = path.strip_prefix('/')?.split_once('/')?;
        // Hashes are compared, so that the time taken says nothing of the token.
        let has_token = Sha256::digest(token) == Sha256::digest(&self.token);
        (is_ours && from_us && has_token).then_some(rest)
    }
}
