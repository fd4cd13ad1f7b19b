//! A module's expressions: text with `$name$` in it, BeanShell in braces, and the old conditions.
//! They reach nothing but a [`Scope`], and each step that they take is counted.

mod condition;
mod evaluate;
mod methods;
mod parse;
#[cfg(test)]
mod tests;
mod value;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::OnceLock;

use regex_lite::{Regex, RegexBuilder};

pub use self::condition::Condition;
use self::parse::Node;
pub use self::parse::Operator;
pub use self::value::Value;

/// For one command.
pub const MOST_STEPS: usize = 20_000_000;
const DEEPEST: usize = 300;
/// In bytes.
const LONGEST_TEXT: usize = 100_000;

/// Why a command goes no further.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A mistake in an expression. As in VASSAL, that one gives nothing and the command goes on.
    Mistake,
    /// None is ever taken on a player's own computer.
    Chance,
    /// It reads a die, which falls only once the turn is sent.
    Dice,
    /// It depends on a card that the player cannot read.
    Unread,
    /// The prompt, what is there now, and the answers to choose from if there are any.
    Asks(String, String, Vec<String>),
    Endless,
    /// What it needs and we lack, in words that follow "it".
    Cannot(String),
}

pub fn no_function(name: &str) -> Stop {
    Stop::Cannot(format!("calls `{name:.60}`, which pbem does not have"))
}

fn unparsed(source: &str) -> Stop {
    Stop::Cannot(format!("has an expression that pbem cannot read, `{source:.60}`"))
}

/// Words whose quotation marks were forgotten, as in `{Main Map}`. That is a mistake to VASSAL too.
fn is_prose(source: &str) -> bool {
    source.chars().all(|it| it.is_alphanumeric() || it == ' ') && !source.contains("return")
}

pub type Flow<T> = Result<T, Stop>;

pub trait Scope {
    fn property(&self, name: &str) -> Flow<Option<String>>;
    /// A function that looks at the game.
    fn call(&self, name: &str, arguments: &[Value]) -> Flow<Value>;
    fn meter(&self) -> &Meter;

    /// What stands for a random number, where that only keeps pieces from lying on one another.
    fn lot(&self, _least: i32, _most: i32) -> Flow<i32> {
        Err(Stop::Chance)
    }
}

/// What has been spent of the steps that some work may take.
#[derive(Default)]
pub struct Meter {
    steps: Cell<usize>,
    depth: Cell<usize>,
    patterns: RefCell<HashMap<String, Rc<Regex>>>,
    /// Whether "0304" stays a text, where it would be the number 304.
    pub keeps_zeros: bool,
}

impl Meter {
    pub fn new(keeps_zeros: bool) -> Self {
        Self { keeps_zeros, ..Self::default() }
    }

    /// Leaves so many to spend, and says how many were left.
    pub fn refill(&self, steps: usize) -> usize {
        MOST_STEPS.saturating_sub(self.steps.replace(MOST_STEPS - steps))
    }

    pub fn spend(&self, steps: usize) -> Flow<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MOST_STEPS { Err(Stop::Endless) } else { Ok(()) }
    }

    fn pay_for(&self, length: usize) -> Flow<()> {
        if length > LONGEST_TEXT { Err(Stop::Endless) } else { self.spend(length / 32) }
    }

    /// Each that succeeds is followed by a `leave`.
    pub fn enter(&self) -> Flow<()> {
        if self.depth.get() >= DEEPEST {
            return Err(Stop::Endless);
        }
        self.spend(1).map(|()| self.depth.set(self.depth.get() + 1))
    }

    pub fn leave<T>(&self, result: T) -> T {
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// One that is to be run over `text`.
    fn pattern(&self, pattern: &str, text: &str) -> Flow<Rc<Regex>> {
        self.spend(pattern.len().saturating_mul(text.len()) / 16)?;
        if let Some(known) = self.patterns.borrow().get(pattern) {
            return Ok(known.clone());
        }
        self.spend(100 + pattern.len())?;
        let built = RegexBuilder::new(pattern).size_limit(1 << 16).build();
        let built = Rc::new(built.map_err(|_| {
            Stop::Cannot(format!("uses a pattern that pbem cannot match, `{pattern:.60}`"))
        })?);
        self.patterns.borrow_mut().insert(pattern.to_owned(), built.clone());
        Ok(built)
    }

    fn matches_whole(&self, text: &str, pattern: &str) -> Flow<bool> {
        Ok(self.pattern(&format!("^(?:{pattern})$"), text)?.is_match(text))
    }
}

/// A text as a module gives it. Any expression is parsed when it is first needed.
#[derive(Default)]
pub struct Text {
    pub raw: String,
    parsed: OnceLock<Option<Node>>,
}

impl From<&str> for Text {
    fn from(raw: &str) -> Self {
        Self { raw: raw.to_owned(), parsed: OnceLock::new() }
    }
}

impl Text {
    /// Where a module may give just a property's name.
    pub fn of_property(raw: &str) -> Self {
        match raw.trim() {
            braced if braced.starts_with('{') => braced.into(),
            name => format!("${}$", name.trim_matches('$')).as_str().into(),
        }
    }

    /// Where a module may leave out the braces.
    pub fn of_expression(raw: &str) -> Self {
        let text = Self::from(raw);
        if text.braced().is_some() { text } else { format!("{{{raw}}}").as_str().into() }
    }

    fn braced(&self) -> Option<&str> {
        self.raw.trim().strip_prefix('{')?.strip_suffix('}')
    }

    fn node(&self) -> Option<&Node> {
        self.parsed.get_or_init(|| parse::parse(self.braced()?)).as_ref()
    }

    pub fn is_constant(&self) -> bool {
        self.braced().is_none() && !self.has_names()
    }

    fn has_names(&self) -> bool {
        self.raw.matches('$').nth(1).is_some()
    }

    /// The property that it gives, if it does no more than that.
    pub fn only_name(&self) -> Option<&str> {
        match self.node() {
            Some(Node::Name(name)) => Some(name),
            _ => self.raw.strip_prefix('$')?.strip_suffix('$').filter(|it| !it.contains('$')),
        }
    }

    /// With each `$name$` filled in, and nothing else worked out.
    fn filled(&self, scope: &dyn Scope, lacking: fn(&str) -> &str) -> Flow<String> {
        let (mut whole, mut parts) = (String::new(), self.raw.split('$').enumerate().peekable());
        while let Some((place, part)) = parts.next() {
            match place % 2 == 1 && parts.peek().is_some() {
                true => whole += scope.property(part)?.as_deref().unwrap_or(lacking(part)),
                false => whole += part,
            }
            scope.meter().pay_for(whole.len())?;
        }
        Ok(whole)
    }

    fn worked_out(&self, scope: &dyn Scope, lacking: fn(&str) -> &str) -> Flow<String> {
        match (self.braced(), self.node().map(|node| node.evaluate(scope))) {
            (None, _) => self.filled(scope, lacking),
            (Some(source), None) if is_prose(source) => Ok(String::new()),
            (Some(source), None) => Err(unparsed(source)),
            (_, Some(Err(Stop::Mistake))) => Ok(String::new()),
            (_, Some(value)) => value.map(Value::into_text),
        }
    }

    /// A `$name$` that names nothing gives that name.
    pub fn text(&self, scope: &dyn Scope) -> Flow<String> {
        self.worked_out(scope, |name| name)
    }

    /// For players to read. A `$name$` that names nothing gives nothing.
    pub fn words(&self, scope: &dyn Scope) -> Flow<String> {
        self.worked_out(scope, |_| "")
    }

    pub fn number(&self, scope: &dyn Scope) -> Flow<i32> {
        Ok(self.text(scope)?.trim().parse().unwrap_or(0))
    }

    /// Fills in each `$name$` from `first`, even within braces, and then works out what is left.
    pub fn twice(&self, first: &dyn Scope, then: &dyn Scope) -> Flow<String> {
        match self.has_names() {
            true => Self::from(&*self.filled(first, |name| name)?).text(then),
            false => self.text(then),
        }
    }

    /// What would stop it, whatever the position.
    pub fn obstacle(&self) -> Option<Stop> {
        match self.node() {
            Some(node) => node.always_takes_a_chance().then_some(Stop::Chance),
            None => self.braced().filter(|it| !self.has_names() && !is_prose(it)).map(unparsed),
        }
    }
}

/// A scope of just these properties, and no game.
pub struct Given<'a>(pub &'a [(&'a str, &'a str)], pub Meter);

impl Scope for Given<'_> {
    fn property(&self, name: &str) -> Flow<Option<String>> {
        Ok(self.0.iter().find(|it| it.0 == name).map(|it| it.1.to_owned()))
    }

    fn call(&self, name: &str, _: &[Value]) -> Flow<Value> {
        Err(no_function(name))
    }

    fn meter(&self) -> &Meter {
        &self.1
    }
}
