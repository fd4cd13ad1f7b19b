//! The zips that modules and saved games come in. No name in one is ever used as a path.

use std::io::{Cursor, Read};

use roxmltree::{Document, ParsingOptions};
use zip::ZipArchive;

use crate::{Refusal, Result};

const MOST_FILES: usize = 50_000;
const LARGEST_FILE: u64 = 200 << 20;
const LARGEST_XML: usize = 64 << 20;
const DEEPEST_XML: usize = 100;

/// What one import may yet unpack, from all of its zips together.
pub struct Allowance(u64);

impl Default for Allowance {
    fn default() -> Self {
        Self(1 << 30)
    }
}

impl Allowance {
    /// Each set-up is let go before the next is read, so this bounds only time.
    pub fn for_set_ups() -> Self {
        Self(16 << 30)
    }

    pub fn spend(&mut self, size: u64) -> Result<()> {
        if size > LARGEST_FILE.min(self.0) {
            return Err(Refusal::new(
                "it unpacks past the limit of 200 MiB a file, or 1 GiB in all",
            ));
        }
        self.0 -= size;
        Ok(())
    }
}

/// A zip, or a folder that one was unpacked into.
pub struct Package<'a> {
    content: Content<'a>,
    pub names: Vec<String>,
}

enum Content<'a> {
    Zip(ZipArchive<Cursor<&'a [u8]>>),
    Loose(Vec<&'a [u8]>),
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let zip =
            ZipArchive::new(Cursor::new(bytes)).map_err(|_| match bytes.starts_with(b"PK") {
                true => Refusal::new("it is no VASSAL module or saved game, or it is damaged")
                    .hint("Those end in .vmod and .vsav. If it is one, get it again."),
                false => {
                    Refusal::new("it is no VASSAL module, saved game or picture that pbem reads")
                        .hint("Those end in .vmod and .vsav. Save a map or a photo as JPEG or PNG.")
                }
            })?;
        Self::new(zip.file_names().map(str::to_owned).collect(), Content::Zip(zip))
    }

    pub fn loose(files: impl Iterator<Item = (String, &'a [u8])>) -> Result<Self> {
        let (names, files) = files.unzip();
        Self::new(names, Content::Loose(files))
    }

    fn new(names: Vec<String>, content: Content<'a>) -> Result<Self> {
        match names.len() > MOST_FILES {
            true => Err(Refusal::new("it is past the limit of 50,000 files")),
            false => Ok(Self { names, content }),
        }
    }

    pub fn is_loose(&self) -> bool {
        matches!(self.content, Content::Loose(_))
    }

    /// The file of that name that is in the fewest folders.
    pub fn find(&self, name: &str) -> Option<usize> {
        let named = (0..self.names.len()).filter(|&at| base_name(&self.names[at]) == name);
        named.min_by_key(|&at| self.names[at].len())
    }

    pub fn read(&mut self, at: usize, allowance: &mut Allowance) -> Result<Vec<u8>> {
        let name = &self.names[at];
        let damaged =
            || Refusal::new(format!("`{name:.80}` in it is damaged")).hint("Get it again.");
        let file = match &mut self.content {
            Content::Zip(zip) => zip.by_index(at).map_err(|_| damaged())?,
            Content::Loose(files) => {
                return allowance.spend(files[at].len() as u64).map(|()| files[at].to_vec());
            }
        };
        let size = file.size();
        allowance.spend(size)?;
        // The stated size may be false.
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(damaged()) }
    }
}

pub fn text_of(bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Refusal::new("its text is not in UTF-8")
            .hint("An old VASSAL may have written it. Save it again with today's VASSAL.")),
    }
}

/// With no DTD, so no entity can grow or be fetched.
pub fn parse_xml(text: &str) -> Result<Document<'_>> {
    if text.len() > LARGEST_XML || is_too_deep(text) {
        return Err(Refusal::new("its XML is past the limit of 64 MiB, or of 100 levels"));
    }
    let options = ParsingOptions { nodes_limit: 1_000_000, ..ParsingOptions::default() };
    Document::parse_with_options(text, options)
        .map_err(|error| Refusal::new(format!("its XML cannot be read: {error}")))
}

/// The parser calls itself for each level, so they are counted first.
fn is_too_deep(mut rest: &str) -> bool {
    let mut depth = 0_usize;
    while let Some((_, tag)) = rest.split_once('<').filter(|_| depth <= DEEPEST_XML) {
        let passed = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((start, end)) = passed.iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let end = tag.bytes().position(|byte| {
            match quote {
                None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
                Some(open) if open == byte => quote = None,
                _ => {}
            }
            quote.is_none() && byte == b'>'
        });
        let Some(end) = end else { break };
        rest = &tag[end..];
        depth = match tag.starts_with('/') {
            true => depth.saturating_sub(1),
            false => depth + usize::from(!tag[..end].ends_with('/')),
        };
    }
    depth > DEEPEST_XML
}
