//! The club over HTTP.

use std::future::poll_fn;
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{any, get, post};
use pbem_client::club::wire::{LONGEST_WAIT, ROUTE, Reply};
use pbem_client::failure::{Failure, Result};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::Club;
use crate::run::{PULSE, note_alive};

/// A seat's whole share of a log, as JSON within JSON, which has its quotes escaped twice.
const LARGEST_CALL: usize = 32 << 20;
/// What calls have beyond this comes out of one allowance of bytes, which bounds the memory that they take.
const SMALL_CALL: usize = 256 << 10;
static ALLOWANCE: Semaphore = Semaphore::const_new(4 * LARGEST_CALL);
/// In seconds: for all of a call to come, and for each part of it.
const SLOWEST_CALL: u64 = 60;
const LONGEST_PAUSE: u64 = 15;
static WAITING: Semaphore = Semaphore::const_new(5_000);

const NO_PAGE: &str = "<!doctype html><title>pbem club</title><p>This club has no page. Give its link to <code>pbem club use</code>, or paste it on your own page.";

impl Club {
    /// Serves until the process is ended. `tell` is given what goes wrong meanwhile.
    pub fn serve(self, listener: TcpListener, tell: fn(&Failure)) -> Result<()> {
        let club = Arc::new(self);
        let (postman, heart) = (club.clone(), club.clone());
        std::thread::spawn(move || postman.keep_posting(tell));
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(Duration::from_secs(PULSE));
                heart.store.transact(note_alive).unwrap_or_else(|failure| tell(&failure));
            }
        });
        let routes = Router::new()
            .route("/", get(page))
            .route("/offline.js", get(worker))
            .route(&format!("/{ROUTE}"), post(call))
            .route("/{what}/{token}", any(notices))
            .with_state(club);
        crate::system::serve(listener, routes)
            .map_err(|error| Failure::new(format!("the club has stopped: {error}")))
    }
}

async fn page(State(club): State<Arc<Club>>, headers: HeaderMap) -> Response {
    club.page.as_ref().map_or_else(|| Html(NO_PAGE).into_response(), |page| page.answer(&headers))
}

async fn worker(State(club): State<Arc<Club>>) -> impl IntoResponse {
    let headers = [(header::CONTENT_TYPE, "text/javascript"), (header::CACHE_CONTROL, "no-cache")];
    let worker = club.page.as_ref().and_then(|page| page.worker.clone());
    worker.map(|worker| (headers, worker)).ok_or(StatusCode::NOT_FOUND)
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

fn busy() -> Failure {
    Failure::new("it is busy; try again in a minute")
}

fn too_slow(_: impl std::error::Error) -> Failure {
    Failure::new("the call was too slow in coming")
}

/// A call takes from the allowance as its bytes come, so that an idle connection holds nothing.
async fn read(club: &Club, mut body: Body) -> Result<(Vec<u8>, SemaphorePermit<'static>)> {
    let (mut bytes, mut taken) = (Vec::new(), ALLOWANCE.try_acquire_many(0).map_err(|_| busy())?);
    loop {
        if bytes.len() as u64 + body.size_hint().lower() > LARGEST_CALL as u64 {
            return Err(Failure::new(format!("a call may be {} MiB at most", LARGEST_CALL >> 20)));
        }
        let next = poll_fn(|context| Pin::new(&mut body).poll_frame(context));
        let next = timeout(Duration::from_secs(LONGEST_PAUSE), next).await.map_err(too_slow)?;
        let Some(frame) = next else { return Ok((bytes, taken)) };
        bytes.extend_from_slice(&frame.map_err(too_slow)?.into_data().unwrap_or_default());
        let more = bytes.len().saturating_sub(SMALL_CALL) - taken.num_permits();
        let more = ALLOWANCE.try_acquire_many(more as u32);
        taken.merge(more.inspect_err(|_| club.run.note_all_refused()).map_err(|_| busy())?);
    }
}

async fn answer(club: Arc<Club>, request: Request) -> Result<Reply> {
    let body = timeout(Duration::from_secs(SLOWEST_CALL), read(&club, request.into_body()));
    let (body, permit) = body.await.map_err(too_slow)??;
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
