//! The club's page, its door and its backup.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::server::Server;
use super::two_members;
use crate::support::Circle;

const PAGE: &str = "<html data-pbem=\"page\" data-origin=\"own\"><script id=\"pbem-offline\" type=\"text/plain\">keep()</script><script>play()</script>";

/// The head, and the body.
fn get(port: &str, path: &str, headers: &str) -> (String, Vec<u8>) {
    let (mut line, mut answer) =
        (TcpStream::connect(format!("127.0.0.1:{port}")).unwrap(), Vec::new());
    write!(line, "GET {path} HTTP/1.1\r\nHost: club\r\nConnection: close\r\n{headers}\r\n")
        .unwrap();
    line.read_to_end(&mut answer).unwrap();
    let body = answer.split_off(answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
    (String::from_utf8(answer).unwrap(), body)
}

#[test]
fn the_page_comes_compressed_and_only_once_with_its_service_worker() {
    let folder = Circle::new();
    folder.write("page.html", PAGE);
    let keeper = folder.player("keeper").with_env("PBEM_PAGE_FILE", "page.html");
    let server = Server::start(keeper.command("club serve --dir club --port 0"));
    let (head, packed) = get(server.port(), "/", "Accept-Encoding: br, gzip\r\n");
    let page = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    assert!(head.contains("content-encoding: gzip") && head.contains("vary: Accept-Encoding"));
    assert_eq!(page, PAGE.replace(" data-origin", " data-club=\"\" data-origin"));
    assert_eq!(get(server.port(), "/", "").1, page.as_bytes());
    let tag = head.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    let (head, body) = get(server.port(), "/", &format!("If-None-Match: {tag}\r\n"));
    assert!(head.starts_with("HTTP/1.1 304") && body.is_empty());
    let (head, worker) = get(server.port(), "/offline.js", "");
    assert!(head.contains("content-type: text/javascript") && worker == b"keep()");
}

#[test]
fn a_club_under_a_path_claims_no_origin_of_its_own() {
    let folder = Circle::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let club = pbem_club::Club::open(
        &folder.path("club"),
        "https://club.test/games/",
        Some(PAGE.into()),
        None,
    )
    .unwrap();
    std::thread::spawn(move || club.serve(listener, |_| ()));
    assert_eq!(
        get(&port, "/", "").1,
        PAGE.replace("data-origin=\"own\"", "data-club=\"\"").as_bytes()
    );
}

#[test]
fn idle_connections_keep_no_large_call_out() {
    let folder = Circle::new();
    let (server, _, bob) = two_members(&folder, "");
    let idle = |_| {
        let mut line = TcpStream::connect(format!("127.0.0.1:{}", server.port())).unwrap();
        line.write_all(b"POST /club HTTP/1.1\r\nHost: club\r\nContent-Length: 30000000\r\n\r\n{")
            .unwrap();
        line
    };
    let _idle: Vec<_> = (0..20).map(idle).collect();
    folder.write("long.txt", "x".repeat(300_000));
    bob.ok("say --file long.txt");
    bob.ok("send").says("Posted").never("busy");
}

#[test]
fn a_backup_is_its_owners_alone_and_has_no_deputys_keys() {
    let folder = Circle::new();
    let (_server, alice, _) = two_members(&folder, "");
    let store = rusqlite::Connection::open(folder.path("club/club.sqlite")).unwrap();
    let deputy: String = store
        .query_row("SELECT deputy FROM seats WHERE seat = 'alice'", (), |row| row.get(0))
        .unwrap();
    alice.ok("club backup --dir club copy.sqlite");
    let copy = std::fs::read(folder.path("copy.sqlite")).unwrap();
    assert!(!String::from_utf8_lossy(&copy).contains(&deputy));
    alice.exits(2, "club backup --dir club copy.sqlite").says("does not exist yet");
    assert!(std::fs::read(folder.path("copy.sqlite")).unwrap() == copy);
    alice.exits(2, "club backup --dir nowhere other.sqlite");
    assert!(!folder.path("other.sqlite").exists());
    #[cfg(unix)]
    for file in ["copy.sqlite", "club/club.sqlite"] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(folder.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
