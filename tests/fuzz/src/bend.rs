//! Bending JSON by the fuzzer's bytes, so that what comes out is nearly right and gets far.

use serde_json::{Value, json};

/// Around the limits of each integer type that a figure might be read into.
const EDGES: [i64; 12] =
    [0, 1, 2, 9, 99, 127, 255, 1000, 32_767, 65_535, (1 << 31) - 1, (1 << 53) - 2];

/// The fuzzer's bytes as a run of choices. Past their end, each choice is the first.
pub struct Script<'a>(pub &'a [u8]);

impl Script<'_> {
    fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        let high = if bound > 256 { self.byte() } else { 0 };
        usize::from(u16::from_be_bytes([high, self.byte()])) % bound.max(1)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn text(&mut self) -> String {
        let bytes: Vec<u8> = (0..self.below(16)).map(|_| self.byte()).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Makes a few changes to `value`, some with parts of `donor`.
    pub fn bend(&mut self, value: &mut Value, donor: &Value) {
        for _ in 0..self.below(5) {
            let place = self.place(value);
            let part = donor.pointer(&self.place(donor)).cloned().unwrap_or_default();
            value
                .pointer_mut(&place)
                .into_iter()
                .for_each(|value| self.change(value, part.clone()));
        }
    }

    /// A JSON pointer, most often to a leaf.
    fn place(&mut self, mut value: &Value) -> String {
        let mut place = String::new();
        while self.below(8) != 7 {
            let step = match value {
                Value::Array(items) => items
                    .iter()
                    .enumerate()
                    .nth(self.below(items.len()))
                    .map(|(at, item)| (at.to_string(), item)),
                Value::Object(members) => members
                    .iter()
                    .nth(self.below(members.len()))
                    .map(|(name, member)| (name.clone(), member)),
                _ => None,
            };
            let Some((name, inner)) = step else { break };
            (place, value) = (format!("{place}/{name}"), inner);
        }
        place
    }

    fn change(&mut self, value: &mut Value, part: Value) {
        match (self.below(8), value) {
            (0, value) => *value = part,
            (1, value) => {
                *value =
                    self.pick(&[json!(null), json!([]), json!({}), json!(""), json!(0)]).clone()
            }
            (_, Value::Null) => {}
            (_, Value::Bool(flag)) => *flag = !*flag,
            (2 | 3, Value::Number(number)) => {
                *number = (number.as_i64().unwrap_or(0) + self.below(256) as i64 - 128).into()
            }
            (_, Value::Number(number)) => {
                *number =
                    ((self.pick(&EDGES) + self.below(2) as i64) * self.pick(&[1, 1, -1])).into()
            }
            (2, Value::String(text)) => *text = self.text(),
            (how, Value::String(text)) => {
                let mut letters: Vec<char> = text.chars().collect();
                let at = self.below(letters.len());
                let end = letters.len().min(at + if how == 3 { self.below(200) } else { 1 });
                let other = letters.get(self.below(letters.len())).map(char::to_string);
                letters.splice(
                    at..end,
                    other.filter(|_| how > 5).unwrap_or_else(|| self.text()).chars(),
                );
                *text = letters.into_iter().collect();
            }
            (2, Value::Array(items)) => items.push(part),
            (3, Value::Array(items)) => items.truncate(self.below(items.len())),
            (4, Value::Array(items)) => items.reverse(),
            (how, Value::Array(items)) => {
                let at = self.below(items.len());
                let copies = if how == 5 { 0 } else { *self.pick(&[2, 2, 3, 40]) };
                if let Some(item) = items.get(at).cloned() {
                    items.splice(at..=at, std::iter::repeat_n(item, copies));
                }
            }
            (how, Value::Object(members)) => match (how, part) {
                (2 | 3, Value::Object(more)) => members.extend(more),
                _ => {
                    let name = members.keys().nth(self.below(members.len())).cloned();
                    let removed = name.and_then(|name| members.remove(&name));
                    members
                        .extend(removed.filter(|_| how == 4).map(|member| (self.text(), member)));
                }
            },
        }
    }
}
