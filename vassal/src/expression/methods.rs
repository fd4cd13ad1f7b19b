//! As much of Java's library as modules use.

use super::{Flow, Meter, Stop, Value};

/// `None` if there is no such function of numbers or texts.
pub fn function(name: &str, values: &[Value]) -> Option<Flow<Value>> {
    let real = |change: fn(f64) -> f64| values[0].real().map(change).map(Value::Real);
    let both =
        |join: fn(f64, f64) -> f64| Ok(Value::Real(join(values[0].real()?, values[1].real()?)));
    Some(match (name, values) {
        ("!", [it]) => it.truth().map(|it| Value::Truth(!it)),
        ("+", [it]) => it.real().map(|_| it.clone()),
        ("-", [Value::Whole(it)]) => Ok(Value::Whole(it.wrapping_neg())),
        ("-", [_]) => real(|it| -it),
        ("int" | "long", [it]) => it.real().map(|it| Value::Whole(it as i32)),
        ("float" | "double", [_]) => real(|it| it),
        ("String" | "String.valueOf" | "Integer.toString", [it]) => Ok(Value::Text(it.text())),
        ("Integer.parseInt" | "Integer.valueOf", [it]) => {
            it.text().parse().map(Value::Whole).map_err(|_| Stop::Mistake)
        }
        ("Double.parseDouble" | "Float.parseFloat", [it]) => {
            it.text().parse().map(Value::Real).map_err(|_| Stop::Mistake)
        }
        ("Boolean.parseBoolean", [it]) => Ok(Value::Truth(it.text().eq_ignore_ascii_case("true"))),
        ("Math.abs", [Value::Whole(it)]) => Ok(Value::Whole(it.wrapping_abs())),
        ("Math.abs", [_]) => real(f64::abs),
        ("Math.floor", [_]) => real(f64::floor),
        ("Math.ceil", [_]) => real(f64::ceil),
        ("Math.sqrt", [_]) => real(f64::sqrt),
        ("Math.round", [it]) => it.real().map(|it| Value::Whole((it + 0.5).floor() as i32)),
        ("Math.min", [Value::Whole(a), Value::Whole(b)]) => Ok(Value::Whole(*a.min(b))),
        ("Math.max", [Value::Whole(a), Value::Whole(b)]) => Ok(Value::Whole(*a.max(b))),
        ("Math.min", [_, _]) => both(f64::min),
        ("Math.max", [_, _]) => both(f64::max),
        ("Math.pow", [_, _]) => both(f64::powf),
        _ => return None,
    })
}

fn place(value: &Value) -> Flow<usize> {
    usize::try_from(value.whole()?).map_err(|_| Stop::Mistake)
}

pub fn method(of: Value, name: &str, values: &[Value], meter: &Meter) -> Flow<Value> {
    let text = match (of, name, values) {
        (Value::List(items), "length", []) => return Ok(Value::Whole(items.len() as i32)),
        (Value::List(items), "[]", [at]) => {
            return items.into_iter().nth(place(at)?).map(Value::Text).ok_or(Stop::Mistake);
        }
        (of, ..) => of.into_text(),
    };
    meter.pay_for(text.len())?;
    let texts = Vec::from_iter(values.iter().map(Value::text));
    let letters = || text.chars().count();
    let between = |from: usize, to: usize| match from <= to && to <= letters() {
        true => Ok(Value::Text(text.chars().skip(from).take(to - from).collect())),
        false => Err(Stop::Mistake),
    };
    let found =
        |at: Option<usize>| Value::Whole(at.map_or(-1, |at| text[..at].chars().count() as i32));
    Ok(match (name, &texts[..]) {
        ("length", []) => Value::Whole(letters() as i32),
        ("isEmpty", []) => Value::Truth(text.is_empty()),
        ("isBlank", []) => Value::Truth(text.trim().is_empty()),
        ("toString", []) => Value::Text(text),
        ("trim" | "strip", []) => Value::Text(text.trim().to_owned()),
        ("toLowerCase", []) => Value::Text(text.to_lowercase()),
        ("toUpperCase", []) => Value::Text(text.to_uppercase()),
        ("contains", [it]) => Value::Truth(text.contains(it)),
        ("startsWith", [it]) => Value::Truth(text.starts_with(it)),
        ("endsWith", [it]) => Value::Truth(text.ends_with(it)),
        ("equals", [it]) => Value::Truth(text == *it),
        ("equalsIgnoreCase", [it]) => Value::Truth(text.to_lowercase() == it.to_lowercase()),
        ("matches", [it]) => Value::Truth(meter.matches_whole(&text, it)?),
        ("indexOf", [it]) => found(text.find(it)),
        ("lastIndexOf", [it]) => found(text.rfind(it)),
        ("concat", [it]) => Value::Text(text + it),
        ("charAt", [_]) => between(place(&values[0])?, place(&values[0])? + 1)?,
        ("substring", [_]) => between(place(&values[0])?, letters())?,
        ("substring", [_, _]) => between(place(&values[0])?, place(&values[1])?)?,
        ("repeat", [_]) => {
            meter.pay_for(text.len().saturating_mul(place(&values[0])?))?;
            Value::Text(text.repeat(place(&values[0])?))
        }
        ("replace", [old, new]) => {
            meter.pay_for(text.matches(old).count().saturating_mul(new.len()))?;
            Value::Text(text.replace(old, new))
        }
        ("replaceAll", [old, new]) => Value::Text(replaced(&text, old, new, usize::MAX, meter)?),
        ("replaceFirst", [old, new]) => Value::Text(replaced(&text, old, new, 1, meter)?),
        ("split", [pattern]) => {
            let pattern = meter.pattern(pattern, &text)?;
            let mut items = Vec::from_iter(pattern.split(&text).map(str::to_owned));
            while items.len() > 1 && items.pop_if(|it| it.is_empty()).is_some() {}
            Value::List(items)
        }
        _ => return Err(super::no_function(name)),
    })
}

/// In `new`, `$1` stands for the first group, and a backslash takes the next letter as it is.
fn replaced(text: &str, old: &str, new: &str, most: usize, meter: &Meter) -> Flow<String> {
    let (mut whole, mut done) = (String::new(), 0);
    for groups in meter.pattern(old, text)?.captures_iter(text).take(most) {
        let found = groups.get(0).ok_or(Stop::Mistake)?;
        whole += &text[done..found.start()];
        done = found.end();
        let mut letters = new.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => whole.extend(letters.next()),
                '$' => {
                    let group =
                        letters.next().and_then(|it| it.to_digit(10)).ok_or(Stop::Mistake)?;
                    whole += groups.get(group as usize).map_or("", |it| it.as_str());
                }
                _ => whole.push(letter),
            }
            meter.pay_for(whole.len()).and(meter.spend(1))?;
        }
    }
    Ok(whole + &text[done..])
}
