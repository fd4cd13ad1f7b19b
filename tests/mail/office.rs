//! A post office on loopback that can be made to misbehave: just enough SMTP and IMAP.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use data_encoding::BASE64;
use rustls::crypto::ring;
use rustls::pki_types::PrivateKeyDer;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::support::{Circle, Player};

pub const PASSWORD: &str = "correct-horse-77";

#[derive(Clone, Copy, PartialEq)]
pub enum Mishap {
    /// A 451 to the message.
    Busy,
    /// The message is delivered, and the line drops before the 250.
    DropAfterAccepting,
    /// The line drops in the middle of an IMAP download.
    DropDownload,
    /// A 250 to DATA, where 354 is due.
    NoPrompt,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Withholding {
    Refuse,
    /// The headers are given.
    RefuseBody,
    /// An OK, and no message.
    Omit,
    HangUp,
    /// Any search that includes it is refused too.
    SpoilSearch,
}

#[derive(Default)]
pub struct State {
    pub mailboxes: BTreeMap<String, Vec<String>>,
    /// Every message offered, taken or not, with its recipients.
    pub offered: Vec<(Vec<String>, String)>,
    pub mishaps: VecDeque<Mishap>,
    /// Every line from a client, messages aside.
    pub heard: Vec<String>,
    pub downloads: usize,
    pub validity: u32,
    pub lacks_idle: bool,
    /// In place of IMAP's usual greeting. After PREAUTH the caller is Alice.
    pub greeting: Option<&'static str>,
    pub login_disabled: bool,
    /// Comes with each EXAMINE, and with a refused LOGIN.
    pub alert: Option<&'static str>,
    /// While it is down, it hangs up on every caller.
    pub down: bool,
    /// IMAP's answer to every LOGIN.
    pub login_refusal: Option<&'static str>,
    /// IMAP knows Alice as `alice`, and not as `alice@club.test`.
    pub wants_bare_names: bool,
    /// In place of SMTP's usual ways to sign in.
    pub mechanisms: Option<&'static str>,
    /// A search that has this key is refused.
    pub cannot_search: Option<&'static str>,
    /// How long a search overlooks a message that is delivered from now on.
    pub index_lag: Duration,
    /// When each such message can first be found.
    pub indexed_at: BTreeMap<String, Instant>,
    /// A UID at which FETCH stops, and how.
    pub withheld: Option<(usize, Withholding)>,
    /// A recipient who gets a 450.
    pub deferred: Option<&'static str>,
    callers: Vec<TcpStream>,
}

#[derive(Clone)]
pub struct Office {
    state: Arc<Mutex<State>>,
    pub smtp: u16,
    pub imap: u16,
}

trait Wire: Read + Write {}
impl<T: Read + Write> Wire for T {}

struct Call {
    wire: BufReader<Box<dyn Wire>>,
    socket: TcpStream,
    office: Office,
}

impl Office {
    pub fn open() -> Self {
        Self::serve(None)
    }

    /// Over TLS, with a certificate for `host`, which is also given as PEM.
    pub fn open_with_certificate(host: &str) -> (Self, String) {
        let made = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
        (Self::open_as(&made.cert, &made.signing_key), made.cert.pem())
    }

    pub fn open_as(certificate: &rcgen::Certificate, key: &rcgen::KeyPair) -> Self {
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        #[allow(deprecated, reason = "it is the provider that pbem is built with")]
        let config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        // Unchecked, so that a test can give it a key that is not the certificate's.
        let key = config.crypto_provider().key_provider.load_private_key(key).unwrap();
        let pair = SingleCertAndKey::from(CertifiedKey::new(vec![certificate.der().clone()], key));
        Self::serve(Some(Arc::new(config.with_cert_resolver(Arc::new(pair)))))
    }

    fn serve(tls: Option<Arc<ServerConfig>>) -> Self {
        let [smtp, imap] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let port = |listener: &TcpListener| listener.local_addr().unwrap().port();
        let office = Self { state: Arc::default(), smtp: port(&smtp), imap: port(&imap) };
        office.state().validity = 1;
        for (listener, talk) in [(smtp, Call::smtp as fn(&mut Call) -> _), (imap, Call::imap)] {
            let (office, tls) = (office.clone(), tls.clone());
            std::thread::spawn(move || {
                for socket in listener.incoming().flatten().filter(|_| !office.state().down) {
                    let (office, tls) = (office.clone(), tls.clone());
                    std::thread::spawn(move || {
                        let mut call = Call::answer(socket, office, tls);
                        _ = talk(&mut call);
                        _ = call.socket.shutdown(Shutdown::Both);
                    });
                }
            });
        }
        office
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn go_down(&self) {
        let mut state = self.state();
        state.down = true;
        state.callers.drain(..).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
    }

    pub fn deliver(&self, name: &str, message: &str) {
        let mut state = self.state();
        if !state.index_lag.is_zero() {
            let at = Instant::now() + state.index_lag;
            state.indexed_at.insert(message.to_owned(), at);
        }
        state.mailboxes.entry(format!("{name}@club.test")).or_default().push(message.to_owned());
    }

    pub fn mailbox(&self, name: &str) -> Vec<String> {
        self.state().mailboxes.get(&format!("{name}@club.test")).cloned().unwrap_or_default()
    }

    /// The command that sets up an account here.
    pub fn setup(&self, name: &str, scheme: &str) -> String {
        let Self { smtp, imap, .. } = self;
        format!(
            "mail setup {name}@club.test --smtp {scheme}://127.0.0.1:{smtp} --imap {scheme}://127.0.0.1:{imap}"
        )
    }

    pub fn player(&self, circle: &Circle, name: &str) -> Player {
        let player = circle.player(name).with_env("PBEM_MAIL_PASSWORD", PASSWORD);
        player.ok(&format!("{} --no-test", self.setup(name, "plain")));
        player
    }

    /// Alice and Bob in the game `ice` at the open table, with Bob to join and move.
    pub fn pair(&self) -> (Player, Player) {
        let circle = Circle::new();
        let (alice, bob) = (self.player(&circle, "alice"), self.player(&circle, "bob"));
        alice.ok("new ice --me alice --seat bob --address bob=bob@club.test");
        alice.ok("send");
        circle.write("invitation.eml", &self.mailbox("bob")[0]);
        bob.ok("join invitation.eml");
        (alice, bob)
    }
}

impl Call {
    fn answer(socket: TcpStream, office: Office, tls: Option<Arc<ServerConfig>>) -> Self {
        socket.set_nodelay(true).unwrap();
        office.state().callers.push(socket.try_clone().unwrap());
        let plain = socket.try_clone().unwrap();
        let wire: Box<dyn Wire> = match tls {
            Some(tls) => Box::new(StreamOwned::new(ServerConnection::new(tls).unwrap(), plain)),
            None => Box::new(plain),
        };
        Self { wire: BufReader::new(wire), socket, office }
    }

    fn say(&mut self, line: &str) -> io::Result<()> {
        self.wire.get_mut().write_all(format!("{line}\r\n").as_bytes())
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.wire.read_line(&mut line)?;
        line.strip_suffix("\r\n").map(str::to_owned).ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    fn hear(&mut self) -> io::Result<String> {
        self.line().inspect(|line| self.office.state().heard.push(line.clone()))
    }

    fn suffers(&self, mishap: Mishap) -> bool {
        self.office.state().mishaps.pop_front_if(|next| *next == mishap).is_some()
    }

    fn smtp(&mut self) -> io::Result<()> {
        self.say("220 office")?;
        let mut to = Vec::new();
        loop {
            let line = self.hear()?;
            let mechanisms = self.office.state().mechanisms.unwrap_or("PLAIN XOAUTH2");
            let is_deferred = self.office.state().deferred.is_some_and(|it| line.contains(it));
            match line.get(..4).unwrap_or_default() {
                "EHLO" => self.say(&format!("250-office\r\n250 AUTH {mechanisms}"))?,
                _ if line.len() > 510 => self.say("500 5.5.2 line too long")?,
                "AUTH" => self.check_login(&line)?,
                "RCPT" if line.contains("nobody@") => self.say("550 5.1.1 no such user")?,
                "RCPT" if is_deferred => self.say("450 4.2.1 mailbox busy")?,
                "RCPT" => {
                    to.push(line.split(['<', '>']).nth(1).unwrap().to_owned());
                    self.say("250 ok")?
                }
                "DATA" if self.suffers(Mishap::NoPrompt) => self.say("250 ok")?,
                "DATA" => self.take_message(std::mem::take(&mut to))?,
                "QUIT" => return self.say("221 bye"),
                _ => self.say("250 ok")?,
            }
        }
    }

    /// A token need only start with the password, so that it can be long.
    fn check_login(&mut self, line: &str) -> io::Result<()> {
        let mut ask = |prompt| self.say(&format!("334 {prompt}")).and_then(|()| self.hear());
        let password = match line.split(' ').nth(2) {
            Some(response) => sasl(response).1,
            None if line == "AUTH LOGIN" => {
                let password = ask("VXNlcm5hbWU6").and_then(|_| ask("UGFzc3dvcmQ6"))?;
                String::from_utf8(BASE64.decode(password.as_bytes()).unwrap()).unwrap()
            }
            None => sasl(&ask("")?).1,
        };
        if password.starts_with(PASSWORD) {
            return self.say("235 welcome");
        }
        if line.contains("XOAUTH2") {
            self.say(&format!("334 {}", BASE64.encode(br#"{"status":"401"}"#)))?;
            self.hear()?;
        }
        // A careless server repeats what it was told.
        self.say(&format!("535 5.7.8 {password} is wrong: {line}"))
    }

    fn take_message(&mut self, to: Vec<String>) -> io::Result<()> {
        self.say("354 go on")?;
        let mut message = String::new();
        while let line = self.line()?
            && line != "."
        {
            message += line.strip_prefix('.').unwrap_or(&line);
            message += "\r\n";
        }
        self.office.state().offered.push((to.clone(), message.clone()));
        if self.suffers(Mishap::Busy) {
            return self.say("451 4.3.0 try again later");
        }
        to.iter().for_each(|to| self.office.deliver(to.split('@').next().unwrap(), &message));
        if self.suffers(Mishap::DropAfterAccepting) {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        self.say("250 queued")
    }

    fn imap(&mut self) -> io::Result<()> {
        let greeting = self.office.state().greeting.unwrap_or("* OK office");
        self.say(greeting)?;
        let mut user = if greeting.contains("PREAUTH") { "alice" } else { "" }.to_owned();
        let mut announced = 0;
        loop {
            let line = self.hear()?.replace('(', " ( ").replace(')', " ) ");
            let words = shlex::split(&line).unwrap();
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            let alert = self.office.state().alert.map(|words| format!("NO [ALERT] {words}"));
            let mut verdict = "OK done";
            let (refusal, bare, unsearchable) = {
                let state = self.office.state();
                (state.login_refusal, state.wants_bare_names, state.cannot_search)
            };
            match words[1..] {
                ["LOGIN", ..] if refusal.is_some() => verdict = refusal.unwrap(),
                ["LOGIN", name, PASSWORD] if name.contains('@') != bare => {
                    user = name.replace("@club.test", "")
                }
                ["AUTHENTICATE", _] => {
                    self.say("* OK a server may speak at any time\r\n+ ")?;
                    let (name, token) = sasl(&self.hear()?);
                    user = name.replace("@club.test", "");
                    verdict = if token.starts_with(PASSWORD) { verdict } else { "NO bad token" };
                }
                ["LOGIN", ..] => {
                    verdict = alert.as_deref().unwrap_or("NO [AUTHENTICATIONFAILED] wrong password")
                }
                ["CAPABILITY"] => {
                    let idle = if self.office.state().lacks_idle { "" } else { " IDLE" };
                    let login =
                        if self.office.state().login_disabled { " LOGINDISABLED" } else { "" };
                    self.say(&format!(
                        "* CAPABILITY IMAP4rev1 AUTH=PLAIN AUTH=XOAUTH2{idle}{login}"
                    ))?
                }
                ["EXAMINE", "INBOX" | "Z&APw-ge"] => {
                    alert.iter().try_for_each(|alert| self.say(&format!("* {alert}")))?;
                    announced = self.office.mailbox(&user).len();
                    let validity = self.office.state().validity;
                    self.say(&format!("* {announced} EXISTS\r\n* OK [UIDVALIDITY {validity}] ok"))?
                }
                ["UID", "SEARCH", ..] if unsearchable.is_some_and(|key| words.contains(&key)) => {
                    verdict = "NO [SERVERBUG] UID SEARCH Server error"
                }
                ["UID", "SEARCH", "UID", range, ..] if self.is_spoiled(range) => {
                    verdict = "NO [SERVERBUG] Internal error"
                }
                ["UID", "SEARCH", "UID", range, ref criteria @ ..] => {
                    self.search(&user, range, criteria)?
                }
                ["UID", "FETCH", set, ..] => {
                    verdict = self.fetch(&user, set, line.contains("HEADER"))?
                }
                ["IDLE"] => self.idle(&user, announced)?,
                ["LOGOUT"] => {}
                _ => verdict = "NO not here",
            }
            self.say(&format!("{} {verdict}", words[0]))?;
        }
    }

    fn is_spoiled(&self, range: &str) -> bool {
        let first: usize = range.trim_end_matches(":*").parse().unwrap();
        matches!(self.office.state().withheld, Some((uid, Withholding::SpoilSearch)) if uid >= first)
    }

    fn search(&mut self, user: &str, range: &str, criteria: &[&str]) -> io::Result<()> {
        let mailbox = self.office.mailbox(user);
        let first = mailbox.len().min(range.trim_end_matches(":*").parse().unwrap());
        let indexed_at = self.office.state().indexed_at.clone();
        let found = (1..).zip(&mailbox).filter(|(uid, message)| {
            let is_late = indexed_at.get(*message).is_some_and(|at| *at > Instant::now());
            *uid >= first && !is_late && meets(&message.to_lowercase(), &mut criteria.iter())
        });
        self.say(&format!(
            "* SEARCH{}",
            found.map(|(uid, _)| format!(" {uid}")).collect::<String>()
        ))
    }

    fn fetch(&mut self, user: &str, set: &str, only_headers: bool) -> io::Result<&'static str> {
        let mailbox = self.office.mailbox(user);
        for uid in set.split(',').map(|uid| uid.parse::<usize>().unwrap()) {
            let withheld = self.office.state().withheld.filter(|(at, _)| *at == uid);
            match withheld.map(|(_, how)| how) {
                Some(Withholding::RefuseBody) if only_headers => {}
                Some(Withholding::Omit) => continue,
                Some(Withholding::HangUp) => {
                    self.say("* BYE FETCH failed")?;
                    return Err(io::ErrorKind::ConnectionAborted.into());
                }
                Some(_) => return Ok("NO Some messages could not be FETCHed"),
                None => {}
            }
            let message = &mailbox[uid - 1];
            let (section, text) = match only_headers {
                true => ("HEADER.FIELDS (X)", &message[..message.find("\r\n\r\n").unwrap() + 4]),
                false if self.suffers(Mishap::DropDownload) => {
                    return Err(io::ErrorKind::ConnectionAborted.into());
                }
                false => ("", &message[..]),
            };
            self.office.state().downloads += usize::from(!only_headers);
            let (size, length) = (message.len(), text.len());
            self.say(&format!(
                "* {uid} FETCH (UID {uid} RFC822.SIZE {size} BODY[{section}] {{{length}}}\r\n{text})"
            ))?;
        }
        Ok("OK done")
    }

    fn idle(&mut self, user: &str, mut announced: usize) -> io::Result<()> {
        self.say("+ idling")?;
        self.socket.set_read_timeout(Some(Duration::from_millis(20)))?;
        while self.wire.fill_buf().is_err() {
            let now = self.office.mailbox(user).len();
            if std::mem::replace(&mut announced, now) != now {
                self.say(&format!("* {now} EXISTS"))?;
            }
        }
        self.socket.set_read_timeout(None)?;
        self.hear().map(drop)
    }
}

/// The user and the secret of PLAIN or XOAUTH2.
fn sasl(encoded: &str) -> (String, String) {
    let text = String::from_utf8(BASE64.decode(encoded.as_bytes()).unwrap()).unwrap();
    let text = text.replace("user=", "").replace("auth=Bearer ", "");
    let mut fields =
        text.split(['\0', '\u{1}']).filter(|field| !field.is_empty()).map(str::to_owned);
    (fields.next().unwrap(), fields.next().unwrap())
}

/// Takes one search key off `criteria`.
fn meets(message: &str, criteria: &mut std::slice::Iter<&str>) -> bool {
    let mut next = || criteria.next().unwrap().to_lowercase();
    let header = |name: &str, text: String| {
        let mut lines = message.lines().take_while(|line| !line.is_empty());
        lines.any(|line| line.starts_with(&format!("{name}:")) && line.contains(&text))
    };
    match next().as_str() {
        "or" => meets(message, criteria) | meets(message, criteria),
        "(" => {
            let mut all = true;
            while criteria.as_slice()[0] != ")" {
                all &= meets(message, criteria);
            }
            criteria.next();
            all
        }
        "text" => message.contains(&next()),
        "header" => header(&next(), next()),
        name => header(name, next()),
    }
}
