//! A module's SVG may use parts of another. Shown as an image it can fetch nothing, so they are copied in.

use std::collections::{BTreeMap, BTreeSet};

use super::package::{Allowance, Package, base_name, parse_xml, text_of};
use crate::Result;

/// In bytes, for one picture and for all that the files have to lend.
const MOST_BORROWED: usize = 1 << 20;
const MOST_LENT: usize = 32 << 20;

#[derive(Default)]
pub struct Symbols {
    /// For each file that has been asked for, the text of each element with an id.
    files: BTreeMap<String, BTreeMap<String, String>>,
    lent: usize,
}

/// The file, if any, and the id of each element that some SVG refers to.
fn references(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let targets = text.split("href=\"").skip(1).chain(text.split("url(").skip(1));
    targets.filter_map(|it| it.split(['"', ')']).next()?.split_once('#'))
}

impl Symbols {
    pub fn complete(
        &mut self,
        file: Vec<u8>,
        package: &mut Package,
        allowance: &mut Allowance,
    ) -> Result<Vec<u8>> {
        let text = str::from_utf8(&file).ok().filter(|it| it.contains(".svg#"));
        let Some((start, end)) = text.and_then(|it| it.rsplit_once("</svg>")) else {
            return Ok(file);
        };
        let owned = |(file, id): (&str, &str)| (file.to_owned(), id.to_owned());
        let mut wanted: Vec<_> =
            references(start).filter(|it| it.0.ends_with(".svg")).map(owned).collect();
        let (mut seen, mut parts) = (BTreeSet::new(), String::new());
        while let Some((name, id)) = wanted.pop().filter(|_| parts.len() < MOST_BORROWED) {
            if !self.files.contains_key(&name) && self.files.len() < 100 {
                let lender = package.find(base_name(&name)).map(|at| package.read(at, allowance));
                let elements = self.elements(&text_of(&lender.transpose()?.unwrap_or_default())?);
                self.files.insert(name.clone(), elements);
            }
            let part = self.files.get(&name).and_then(|it| it.get(&id));
            if let Some(part) = part.filter(|_| seen.insert((name.clone(), id))) {
                wanted.extend(
                    references(part).filter(|it| it.0.is_empty()).map(|it| owned((&name, it.1))),
                );
                parts += part;
            }
        }
        allowance.spend(parts.len() as u64)?;
        let lenders: BTreeSet<_> = seen.iter().map(|(name, _)| format!("{name}#")).collect();
        let start = lenders.iter().fold(start.to_owned(), |text, name| text.replace(name, "#"));
        let whole = format!(
            "{start}<defs xmlns:xlink=\"http://www.w3.org/1999/xlink\">{parts}</defs></svg>{end}"
        );
        // A part may need more of its own file than itself, such as a namespace.
        Ok(if parse_xml(&whole).is_ok() { whole.into_bytes() } else { file })
    }

    fn elements(&mut self, text: &str) -> BTreeMap<String, String> {
        let Ok(document) = parse_xml(text) else { return BTreeMap::new() };
        let named =
            document.descendants().filter_map(|it| Some((it.attribute("id")?, &text[it.range()])));
        let lent = named.take_while(|(_, part)| {
            self.lent += part.len();
            self.lent <= MOST_LENT
        });
        lent.map(|(id, part)| (id.to_owned(), part.to_owned())).collect()
    }
}
