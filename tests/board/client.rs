//! A running `pbem board`, and plain HTTP to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub struct Board {
    pub child: Child,
    /// "127.0.0.1:PORT".
    pub host: String,
    pub token: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Board {
    /// `command` is `pbem board --no-open --port 0`, in some home.
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let place = address.trim().strip_prefix("http://").unwrap().trim_end_matches('/');
        let (host, token) = place.split_once('/').unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    pub fn request(&self, line: &str, headers: &[String], body: &str) -> Reply {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let length = body.len();
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    /// Asks as the page does.
    pub fn post(&self, request: &str) -> String {
        let headers = [format!("Host: {}", self.host), format!("Origin: http://{}", self.host)];
        self.request(&format!("POST /{}/api", self.token), &headers, request).body
    }

    /// The answer may be a refusal.
    pub fn try_ask(&self, request: &Value) -> Value {
        serde_json::from_str(&self.post(&request.to_string())).unwrap()
    }

    #[track_caller]
    pub fn ask(&self, request: &Value) -> Value {
        let answer = self.try_ask(request);
        assert!(answer["refused"].is_null(), "{request} was refused: {answer}");
        answer
    }

    /// Signs the turn, and gives it as a file.
    pub fn send(&self, game: &str) -> Value {
        self.ask(&send(&self.seen(game)))
    }

    /// Opens a game, and gives what a change to it has to name.
    pub fn seen(&self, game: &str) -> Value {
        json!({"game": game, "stamp": self.ask(&json!({"ask": "game", "game": game}))["stamp"]})
    }
}

pub fn send(on: &Value) -> Value {
    json!({"ask": "send", "on": on, "by": "file", "signs": true, "addresses": {}})
}

impl Drop for Board {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
