//! The club over HTTP.

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{any, get, post};
use pbem_client::club::wire::{LONGEST_WAIT, ROUTE, Reply};
use pbem_client::failure::{Failure, Result};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::{Club, LARGEST_LOG};

/// JSON within JSON has its quotes escaped twice.
const LARGEST_CALL: usize = 2 * LARGEST_LOG;
/// Calls larger than this are read in a few at a time, which bounds the memory that they take.
const LARGE_CALL: usize = 256 << 10;
static LARGE_CALLS: Semaphore = Semaphore::const_new(2);
static WAITING: Semaphore = Semaphore::const_new(5_000);

const NO_PAGE: &str = "<!doctype html><title>pbem club</title><p>This club has no page. Give its link to <code>pbem club use</code>, or paste it on your own page.";

impl Club {
    /// Serves until the process is ended. `tell` is given what goes wrong meanwhile.
    pub fn serve(self, listener: TcpListener, tell: fn(&Failure)) -> Result<()> {
        let club = Arc::new(self);
        let postman = club.clone();
        std::thread::spawn(move || postman.keep_posting(tell));
        let routes = Router::new()
            .route("/", get(page))
            .route(&format!("/{ROUTE}"), post(call))
            .route("/{what}/{token}", any(notices))
            .with_state(club);
        let serve = async {
            listener.set_nonblocking(true)?;
            let listener = axum::serve::ListenerExt::tap_io(
                tokio::net::TcpListener::from_std(listener)?,
                |it| _ = it.set_nodelay(true),
            );
            axum::serve(listener, routes).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(32)
            .enable_all()
            .build();
        runtime
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|error| Failure::new(format!("the club has stopped: {error}")))
    }
}

async fn page(State(club): State<Arc<Club>>) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, Html(club.page.clone().unwrap_or(NO_PAGE.to_owned())))
}

/// A call carries its own signature and no cookie, so a page from anywhere may make one.
async fn call(State(club): State<Arc<Club>>, request: Request) -> impl IntoResponse {
    let answer = match answer(club, request).await {
        Ok(reply) => (StatusCode::OK, serde_json::to_string(&reply).unwrap_or_default()),
        Err(failure) => (StatusCode::BAD_REQUEST, failure.reason),
    };
    (
        [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")],
        answer,
    )
}

async fn answer(club: Arc<Club>, request: Request) -> Result<Reply> {
    let too_large = || Failure::new(format!("a call may be {} MiB at most", LARGEST_CALL >> 20));
    let busy = || Failure::new("it is busy; try again in a minute");
    let length =
        request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    let length = Some(length.unwrap_or(LARGEST_CALL))
        .filter(|length| *length <= LARGEST_CALL)
        .ok_or_else(too_large)?;
    let permit =
        (length > LARGE_CALL).then(|| LARGE_CALLS.try_acquire().map_err(|_| busy())).transpose()?;
    let body = timeout(Duration::from_secs(60), to_bytes(request.into_body(), length)).await;
    let body = body
        .map_err(|_| Failure::new("the call was too slow in coming"))?
        .map_err(|_| too_large())?;
    let (visit, reply) = blocking(&club, move |club| club.receive(&body, true)).await?;
    drop(permit);
    if visit.call.wait == 0
        || !(reply.games.is_empty() && reply.refusals.is_empty() && reply.lacks.is_empty())
    {
        return Ok(reply);
    }
    let _place = WAITING.try_acquire().map_err(|_| busy())?;
    match timeout(
        Duration::from_secs(visit.call.wait.min(LONGEST_WAIT).into()),
        visit.bell.notified(),
    )
    .await
    {
        Ok(()) => blocking(&club, move |club| club.reply(&visit, false)).await,
        Err(_) => Ok(reply),
    }
}

async fn blocking<T: Send + 'static>(
    club: &Arc<Club>,
    work: impl FnOnce(&Club) -> Result<T> + Send + 'static,
) -> Result<T> {
    let club = club.clone();
    let done = tokio::task::spawn_blocking(move || work(&club)).await;
    done.unwrap_or_else(|error| Err(Failure::new(format!("it has a fault: {error}"))))
}

/// Mail filters follow links, so only pressing the button does anything.
async fn notices(
    State(club): State<Arc<Club>>,
    method: Method,
    Path((what, token)): Path<(String, String)>,
) -> Response {
    let unknown =
        (StatusCode::NOT_FOUND, "That link is cut short, or a later one has replaced it.\n");
    let (wanted, button, done) = match &*what {
        "confirm" => {
            (true, "Mail me when it is my move", "The club will mail you when it is your move.")
        }
        "stop" => (false, "Stop the club's mail", "The club will mail you no more."),
        _ => return unknown.into_response(),
    };
    let Ok(token) = serde_json::from_value(token.into()) else { return unknown.into_response() };
    let body = match method {
        Method::POST => match blocking(&club, move |club| club.set_notices(token, wanted)).await {
            Ok(true) => format!("<p>{done}"),
            Ok(false) => return unknown.into_response(),
            Err(failure) => {
                return (StatusCode::INTERNAL_SERVER_ERROR, failure.reason).into_response();
            }
        },
        _ => format!(
            "<form method=post><button style='font-size:1.2em;padding:1em'>{button}</button></form>"
        ),
    };
    Html(format!("<!doctype html><meta name=viewport content='width=device-width'><title>pbem club</title>{body}")).into_response()
}
