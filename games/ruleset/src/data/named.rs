//! The one reader that every act and scenario is compiled for.
//!
//! Each generic line here is compiled again for hundreds of types, so the work is done in plain
//! functions. Wrapping it in `serde_path_to_error` would make the crate a sixth larger.

use std::cell::Cell;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, Error as _, Expected, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::{Error, Value, map};

use crate::prose;

/// A value whose members must go by name. Serde alone would take a list for a struct, by the order
/// of its fields, which no other verifier could know.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub value: &'a Value,
    /// The part that is being read, and so the one at fault if reading fails.
    pub reached: &'a Cell<&'a Value>,
}

impl<'a> Named<'a> {
    /// Goes on to a part of this, or comes back to it after the last.
    fn enter(self, part: Option<&'a Value>) -> Self {
        let value = part.unwrap_or(self.value);
        self.reached.set(value);
        Self { value, ..self }
    }

    fn is_not(self, wanted: &dyn Expected) -> Error {
        let found = match self.value {
            Value::Null => Unexpected::Unit,
            Value::Bool(truth) => Unexpected::Bool(*truth),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => Unexpected::Signed(whole),
                None => Unexpected::Float(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        Error::invalid_type(found, wanted)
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
        let Value::Array(items) = self.value else { return Err(self.is_not(&visitor)) };
        let mut items = Items { list: self, all: items, taken: 0 };
        let read = visitor.visit_seq(&mut items)?;
        items.end()?;
        Ok(read)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Object(members) = self.value else { return Err(self.is_not(&visitor)) };
        visitor.visit_map(Members { object: self, left: members.iter(), member: self })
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

struct Items<'a> {
    list: Named<'a>,
    all: &'a [Value],
    taken: usize,
}

impl<'a> Items<'a> {
    fn next(&mut self) -> Option<Named<'a>> {
        let item = self.all.get(self.taken);
        self.taken += usize::from(item.is_some());
        let entered = self.list.enter(item);
        item.map(|_| entered)
    }

    /// A type of fixed length stops early, and must have left nothing.
    fn end(&self) -> Result<(), Error> {
        self.list.enter(None);
        if self.taken == self.all.len() {
            return Ok(());
        }
        let wanted = format!("{} in sequence", prose::count(self.taken, "element"));
        Err(Error::invalid_length(self.all.len(), &wanted.as_str()))
    }
}

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(item) = self.next() else { return Ok(None) };
        Ok(Some(seed.deserialize(item)?))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.all.len() - self.taken)
    }
}

struct Members<'a> {
    object: Named<'a>,
    left: map::Iter<'a>,
    member: Named<'a>,
}

impl<'a> Members<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let (name, member) = self.left.next().unzip();
        self.member = self.object.enter(member);
        name.map(String::as_str)
    }
}

impl<'de> MapAccess<'de> for Members<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        let Some(name) = self.next() else { return Ok(None) };
        Ok(Some(seed.deserialize(BorrowedStrDeserializer::<Error>::new(name))?))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(self.member)
    }
}
