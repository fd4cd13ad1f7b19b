//! JSON as the format has it: strict to read, canonical to hash, ASCII to write.

use std::cell::Cell;
use std::fmt::{self, Write};
use std::sync::Arc;

use pbem_ruleset::data::LARGEST_NUMBER;
pub(crate) use pbem_ruleset::data::canonical;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const DEEPEST: usize = 32;
/// Each costs hundreds of bytes to hold, so 4 MiB of nothing else would take 500 MB.
const MOST_CONTAINERS: usize = 50_000;

/// Refuses all that two readers could take differently: duplicate members, lone surrogates, and
/// numbers that are not small integers.
pub(crate) fn parse(text: &[u8]) -> Result<Value, serde_json::Error> {
    let mut reader = serde_json::Deserializer::from_slice(text);
    let value = Strict { depth: 1, containers: &Cell::new(0) }.deserialize(&mut reader)?;
    reader.end()?;
    Ok(value)
}

/// A lower bound on the canonical length of `text`, so that a giant is refused before it is parsed.
pub(crate) fn least_length(text: &[u8]) -> usize {
    let (mut length, mut in_string) = (0, false);
    let mut bytes = text.iter();
    while let Some(&byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if bytes.next() == Some(&b'u') => _ = bytes.nth(3),
            _ if !in_string && byte.is_ascii_whitespace() => continue,
            _ => {}
        }
        length += 1;
    }
    length
}

/// Escapes all but printable ASCII, so that no mail program has anything to convert.
pub(crate) fn ascii(json: String) -> String {
    if json.bytes().all(|byte| byte < 0x7f) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte < 0x7f => escaped.push(char::from(byte)),
            _ => _ = write!(escaped, "\\u{unit:04x}"),
        }
    }
    escaped
}

/// A value that is kept for long, as text, which takes a fraction of the memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub(crate) struct Kept(Arc<str>);

impl From<Value> for Kept {
    fn from(value: Value) -> Self {
        Self(value.to_string().into())
    }
}

impl From<Kept> for Value {
    fn from(kept: Kept) -> Self {
        serde_json::from_str(&kept.0).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct Strict<'a> {
    depth: usize,
    containers: &'a Cell<usize>,
}

impl Strict<'_> {
    fn inside<E: Error>(self) -> Result<Self, E> {
        if self.depth > DEEPEST {
            return Err(E::custom("it is nested more than 32 deep"));
        }
        if self.containers.replace(self.containers.get() + 1) >= MOST_CONTAINERS {
            return Err(E::custom("it has more than 50,000 objects and lists"));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

fn bad_number<E: Error>() -> E {
    E::custom("a number is not a plain integer within 2^53")
}

impl<'de> DeserializeSeed<'de> for Strict<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        if number > LARGEST_NUMBER { Err(bad_number()) } else { Ok(number.into()) }
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        if number.unsigned_abs() > LARGEST_NUMBER { Err(bad_number()) } else { Ok(number.into()) }
    }

    /// `1.0`, `1e2` and `-0` all arrive here.
    fn visit_f64<E: Error>(self, _: f64) -> Result<Value, E> {
        Err(bad_number())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inside = self.inside()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inside)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inside = self.inside()?;
        let mut members = Map::new();
        while let Some(name) = access.next_key::<String>()? {
            if members.contains_key(&name) {
                return Err(A::Error::custom(format!("the member `{name:.40}` stands twice")));
            }
            members.insert(name, access.next_value_seed(inside)?);
        }
        Ok(members.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_readers_could_disagree_on_is_refused() {
        let too_deep = format!("{}{}", "[".repeat(33), "]".repeat(33));
        let numbers = ["1.0", "1e2", "-0", "01", "9007199254740992", "-9007199254740992"];
        let others = [r#"{"a":1,"\u0061":1}"#, r#""\ud800""#, r#""\udc00x""#, "1 1", &too_deep];
        for text in numbers.iter().chain(&others) {
            assert!(parse(text.as_bytes()).is_err(), "{text}");
        }
        for text in ["0", "-9007199254740991", &too_deep[1..65]] {
            assert!(parse(text.as_bytes()).is_ok(), "{text}");
        }
    }

    /// RFC 8785, sections 3.2.2 and 3.2.4, with the largest integers in place of its fractions.
    #[test]
    fn the_rfc_example_holds() {
        let text = br#"{
            "numbers": [9007199254740991, -9007199254740991, 0],
            "string": "\u20ac$\u000F\u000aA'\u0042\u0022\u005c\\\"\/",
            "literals": [null, true, false]
        }"#;
        assert_eq!(
            canonical(&parse(text).unwrap()),
            r#"{"literals":[null,true,false],"numbers":[9007199254740991,-9007199254740991,0],"string":"€$\u000f\nA'B\"\\\\\"/"}"#
        );
    }

    /// RFC 8785, section 3.2.3: by UTF-16 units, an emoji sorts before U+FB33.
    #[test]
    fn members_sort_by_utf_16() {
        let text =
            br#"{"\u20ac":5, "\r":1, "\ufb33":7, "1":2, "\ud83d\ude00":6, "\u0080":3, "\u00f6":4}"#;
        assert_eq!(
            canonical(&parse(text).unwrap()),
            "{\"\\r\":1,\"1\":2,\"\u{80}\":3,\"\u{f6}\":4,\"\u{20ac}\":5,\"\u{1f600}\":6,\"\u{fb33}\":7}"
        );
    }

    #[test]
    fn an_independent_canonicaliser_agrees() {
        let letters = ('\0'..='\u{2030}').chain(['\u{d7ff}', '\u{e000}', '\u{ffff}', '\u{10000}']);
        let members = letters.map(|letter| (format!("{letter}x"), letter.to_string().into()));
        let numbers =
            serde_json::json!([0, -1, LARGEST_NUMBER, u64::MAX, i64::MIN, 4.50, 1e30, -0.0]);
        let value =
            serde_json::json!([Map::from_iter(members), numbers, {"b": [{}, []], "": null}]);
        assert_eq!(canonical(&value), serde_json_canonicalizer::to_string(&value).unwrap());
    }

    #[test]
    fn writing_is_ascii_and_its_length_is_bounded_below() {
        let written = ascii("\"\u{e9} \u{1f3b2}\"".to_owned());
        assert_eq!(written, r#""\u00e9 \ud83c\udfb2""#);
        assert_eq!(least_length(format!("  {written}\r").as_bytes()), 6);
    }
}
