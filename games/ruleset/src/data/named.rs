//! The one reader that every act and scenario is compiled for.
//!
//! Each generic line here is compiled again for hundreds of types. Wrapping it in
//! `serde_path_to_error` would make the crate a sixth larger.

use std::cell::Cell;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde_json::{Error, Map, Value};

/// A value whose members must go by name. Serde alone would take a list for a struct, by the order
/// of its fields, which no other verifier could know.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub value: &'a Value,
    /// The part that is being read, and so the one at fault if reading fails.
    pub reached: &'a Cell<&'a Value>,
}

impl<'a> Named<'a> {
    /// Goes on to each of these parts of it in turn, and comes back to it after the last.
    fn enter<K>(
        self,
        mut parts: impl Iterator<Item = (K, &'a Value)>,
    ) -> impl Iterator<Item = (K, Self)> {
        std::iter::from_fn(move || {
            let part = parts.next();
            self.reached.set(part.as_ref().map_or(self.value, |part| part.1));
            part.map(|(key, value)| (key, Self { value, ..self }))
        })
    }

    fn items(self, items: &'a [Value]) -> impl Iterator<Item = Self> {
        self.enter(items.iter().enumerate()).map(|(_, item)| item)
    }

    fn members(self, members: &'a Map<String, Value>) -> impl Iterator<Item = (&'a str, Self)> {
        self.enter(members.iter().map(|(name, member)| (name.as_str(), member)))
    }

    /// For a visitor of a list or of members, given neither: serde_json words the error.
    fn is_not<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.value.deserialize_bool(visitor)
    }
}

impl<'de> Deserializer<'de> for Named<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Number(number) => number.deserialize_any(visitor),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Null => visitor.visit_unit(),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Array(items) = self.value else { return self.is_not(visitor) };
        SeqDeserializer::new(self.items(items)).deserialize_seq(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Object(members) = self.value else { return self.is_not(visitor) };
        visitor.visit_map(MapDeserializer::new(self.members(members)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.value.is_array() {
            return Err(Error::invalid_type(Unexpected::Other("a list"), &"named members"));
        }
        self.deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.value.deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple_struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for Named<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
