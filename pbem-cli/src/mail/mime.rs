//! One level of a mail message: its headers, and its parts or its bytes.
//!
//! The parser's own walk has no bound on depth, and turns attached text into UTF-8, which would
//! spoil a file's hash. So it reads the headers and decodes, and the caller walks.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Message, MessageParser, MimeHeaders};

use super::Address;

pub struct Part<'a> {
    headers: Message<'a>,
    body: &'a [u8],
}

/// Who a message is from and to, with the names shown for them. Anyone can write anything here.
#[derive(Clone, Default)]
pub struct Envelope {
    pub from: Option<(String, Address)>,
    pub to: Vec<(String, Address)>,
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// Whether the text opens with headers as mail has them. The "From:" and "Subject:" that a person
/// copies off his screen do not count.
pub fn is_message(bytes: &[u8]) -> bool {
    const TELLING: [&str; 5] =
        ["mime-version", "content-type", "message-id", "received", "content-transfer-encoding"];
    let mut names = lines(bytes)
        .take(2000)
        .take_while(|line| !line.trim_ascii().is_empty())
        .filter(|line| !line[0].is_ascii_whitespace())
        .map_while(|line| Some(&line[..line.iter().position(|&byte| byte == b':')?]))
        .take_while(|name| name.iter().all(u8::is_ascii_graphic));
    names.any(|name| TELLING.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes())))
}

impl<'a> Part<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let head: usize =
            lines(bytes).take_while(|line| !line.trim_ascii().is_empty()).map(<[u8]>::len).sum();
        let gap = lines(&bytes[head..]).next().map_or(0, <[u8]>::len);
        let (head, body) = bytes.split_at(head + gap);
        Self { headers: MessageParser::new().parse_headers(head).unwrap_or_default(), body }
    }

    fn root(&self) -> Option<&mail_parser::MessagePart<'a>> {
        self.headers.parts.first()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self.root()?.headers.iter().find(|it| it.name().eq_ignore_ascii_case(name))?;
        let range = header.offset_start as usize..header.offset_end as usize;
        str::from_utf8(self.headers.raw_message.get(range)?).ok().map(str::trim)
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        self.root()?.content_type()?.attribute(name)
    }

    pub fn is(&self, kind: &str, subtype: &str) -> bool {
        self.root().is_some_and(|part| part.is_content_type(kind, subtype))
    }

    pub fn name(&self) -> Option<&str> {
        self.root()?.attachment_name()
    }

    pub fn envelope(&self) -> Envelope {
        let named = |list: Option<&mail_parser::Address>| -> Vec<_> {
            let people = list.into_iter().flat_map(|list| list.iter());
            people
                .filter_map(|one| {
                    Some((one.name().unwrap_or_default().to_owned(), one.address()?.parse().ok()?))
                })
                .collect()
        };
        if self.root().is_none() {
            return Envelope::default();
        }
        Envelope {
            from: named(self.headers.from()).into_iter().next(),
            to: [named(self.headers.to()), named(self.headers.cc())].concat(),
        }
    }

    /// A server's report that a message did not arrive.
    pub fn is_bounce(&self) -> bool {
        let from = self.header("From").unwrap_or_default().to_ascii_lowercase();
        self.attribute("report-type").is_some_and(|it| it.eq_ignore_ascii_case("delivery-status"))
            || self.header("X-Failed-Recipients").is_some()
            || from.contains("mailer-daemon")
    }

    /// An out-of-office reply, a read receipt or the like.
    pub fn is_automatic_reply(&self) -> bool {
        let submitted = self.header("Auto-Submitted").unwrap_or_default().to_ascii_lowercase();
        submitted.starts_with("auto-replied")
            || self.is("multipart", "report")
            || self.header("Return-Path") == Some("<>")
    }

    /// The parts of a multipart, and whether its closing line was there.
    pub fn parts(&self) -> Option<(Vec<&'a [u8]>, bool)> {
        let mark = format!("--{}", self.attribute("boundary")?);
        let (mut parts, mut start, mut at) = (Vec::new(), None, 0);
        for line in lines(self.body) {
            let rest = line.trim_ascii_end().strip_prefix(mark.as_bytes());
            if let Some(rest @ (b"" | b"--")) = rest {
                parts.extend(start.map(|start| without_line_end(&self.body[start..at])));
                if !rest.is_empty() {
                    return Some((parts, true));
                }
                start = Some(at + line.len());
            }
            at += line.len();
        }
        parts.push(&self.body[start?..]);
        Some((parts, false))
    }

    /// The body as it was before mailing, or `None` if its encoding is broken.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let encoding = self.root().and_then(MimeHeaders::content_transfer_encoding);
        match encoding.unwrap_or_default().to_ascii_lowercase().as_str() {
            "base64" => base64_decode(self.body),
            "quoted-printable" => quoted_printable_decode(self.body).or(Some(self.body.to_vec())),
            _ => Some(self.body.to_vec()),
        }
    }

    /// `bytes` in UTF-8, where the part names another charset and has no byte order mark.
    pub fn in_utf8(&self, bytes: Vec<u8>) -> Vec<u8> {
        let marked = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, ..]);
        match self.attribute("charset").and_then(|name| charset_decoder(name.as_bytes())) {
            Some(decode) if !marked => decode(&bytes).into_bytes(),
            _ => bytes,
        }
    }
}

/// The line end before a boundary belongs to the boundary.
fn without_line_end(part: &[u8]) -> &[u8] {
    let part = part.strip_suffix(b"\n").unwrap_or(part);
    part.strip_suffix(b"\r").unwrap_or(part)
}
