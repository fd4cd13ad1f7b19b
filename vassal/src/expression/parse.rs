//! The part of BeanShell that is one expression.

use winnow::ascii::{digit0, digit1, multispace0};
use winnow::combinator::{alt, delimited, fail, opt, preceded, repeat, separated, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_while};

use super::Value;

type Parsed<T> = Result<T, EmptyError>;

const DEEPEST: usize = 100;
const CLASSES: [&str; 6] = ["Math", "Integer", "String", "Double", "Float", "Boolean"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Matches,
    Mismatches,
    AtMost,
    AtLeast,
    Less,
    More,
    Plus,
    Minus,
    Times,
    Over,
    Remainder,
}

/// Each with how tightly it binds. One that starts another comes after it.
const OPERATORS: [(&str, Operator, u8); 17] = [
    ("||", Operator::Or, 1),
    ("&&", Operator::And, 2),
    ("|", Operator::Or, 3),
    ("&", Operator::And, 4),
    ("==", Operator::Equal, 5),
    ("!=", Operator::Unequal, 5),
    ("=~", Operator::Matches, 5),
    ("!~", Operator::Mismatches, 5),
    ("<=", Operator::AtMost, 6),
    (">=", Operator::AtLeast, 6),
    ("<", Operator::Less, 6),
    (">", Operator::More, 6),
    ("+", Operator::Plus, 7),
    ("-", Operator::Minus, 7),
    ("*", Operator::Times, 8),
    ("/", Operator::Over, 8),
    ("%", Operator::Remainder, 8),
];

/// Whatever can go on at length is a list, so that a tree is no deeper than its brackets.
pub enum Node {
    Literal(Value),
    Name(String),
    /// A function, a class's own method, a cast or a sign.
    Call(String, Vec<Node>),
    /// `[]` stands for an index.
    Methods(Box<Node>, Vec<(String, Vec<Node>)>),
    /// From left to right.
    Chain(Box<Node>, Vec<(Operator, Node)>),
    /// The first whose condition holds, or else the last.
    Choice(Vec<(Node, Node)>, Box<Node>),
}

pub fn parse(source: &str) -> Option<Node> {
    if source.trim().is_empty() {
        return Some(Node::Literal(Value::Text(String::new())));
    }
    let whole = |input: &mut &str| expression(input, 0);
    terminated(whole, (opt(sign(";")), multispace0)).parse(source).ok()
}

fn sign<'i>(sign: &'static str) -> impl Parser<&'i str, &'i str, EmptyError> {
    preceded(multispace0, sign)
}

fn takes(input: &mut &str, wanted: &'static str) -> bool {
    matches!(opt(sign(wanted)).parse_next(input), Ok(Some(_)))
}

fn expression(input: &mut &str, depth: usize) -> Parsed<Node> {
    let mut choices = Vec::new();
    loop {
        let node = chain(input, 0, depth)?;
        if !takes(input, "?") {
            return Ok(if choices.is_empty() { node } else { Node::Choice(choices, node.into()) });
        }
        choices.push((node, expression(input, depth + 1)?));
        sign(":").parse_next(input)?;
    }
}

fn chain(input: &mut &str, loosest: u8, depth: usize) -> Parsed<Node> {
    let (first, mut rest) = (operand(input, depth)?, Vec::new());
    while let Some(&(text, operator, grip)) = OPERATORS
        .iter()
        .find(|it| input.trim_start().starts_with(it.0))
        .filter(|it| it.2 >= loosest)
    {
        sign(text).parse_next(input)?;
        rest.push((operator, chain(input, grip + 1, depth + 1)?));
    }
    Ok(if rest.is_empty() { first } else { Node::Chain(first.into(), rest) })
}

fn operand(input: &mut &str, depth: usize) -> Parsed<Node> {
    if depth > DEEPEST {
        return fail(input);
    }
    let cast = delimited("(", alt(("int", "long", "float", "double", "String")), sign(")"));
    if let Some(name) = opt(preceded(multispace0, alt(("!", "-", "+", cast)))).parse_next(input)? {
        return Ok(Node::Call(name.to_owned(), vec![operand(input, depth + 1)?]));
    }
    let (first, mut methods) = (atom(input, depth)?, Vec::new());
    loop {
        if takes(input, ".") {
            methods.push((name(input)?, arguments(input, depth)?.unwrap_or_default()));
        } else if takes(input, "[") {
            methods.push(("[]".to_owned(), vec![expression(input, depth + 1)?]));
            sign("]").parse_next(input)?;
        } else if methods.is_empty() {
            return Ok(first);
        } else {
            return Ok(Node::Methods(first.into(), methods));
        }
    }
}

fn atom(input: &mut &str, depth: usize) -> Parsed<Node> {
    if takes(input, "(") {
        let inner = expression(input, depth + 1)?;
        return sign(")").parse_next(input).map(|_| inner);
    }
    let literal = preceded(multispace0, alt((number, quoted('"'), quoted('\''))));
    if let Some(value) = opt(literal).parse_next(input)? {
        return Ok(Node::Literal(value));
    }
    let mut called = name(input)?;
    if CLASSES.contains(&&*called) && takes(input, ".") {
        called = format!("{called}.{}", name(input)?);
    }
    Ok(match (arguments(input, depth)?, &*called) {
        (Some(arguments), _) => Node::Call(called, arguments),
        (None, "true" | "false") => Node::Literal(Value::Truth(called == "true")),
        (None, "null") => Node::Literal(Value::Text(called)),
        (None, name) => {
            let bare = name.strip_prefix('$').and_then(|it| it.strip_suffix('$'));
            Node::Name(bare.unwrap_or(name).to_owned())
        }
    })
}

/// `None` if no bracket follows.
fn arguments(input: &mut &str, depth: usize) -> Parsed<Option<Vec<Node>>> {
    if !takes(input, "(") {
        return Ok(None);
    }
    let each = separated(0.., |input: &mut &str| expression(input, depth + 1), sign(","));
    terminated(each, sign(")")).map(Some).parse_next(input)
}

fn name(input: &mut &str) -> Parsed<String> {
    let letters = take_while(1.., |c: char| c.is_alphanumeric() || matches!(c, '_' | '$'));
    preceded(multispace0, letters).map(str::to_owned).parse_next(input)
}

fn number(input: &mut &str) -> Parsed<Value> {
    let digits =
        alt(((digit1, opt((".", digit0))).take(), (".", digit1).take())).parse_next(input)?;
    let is_real = opt(one_of(['f', 'F', 'd', 'D'])).parse_next(input)?.is_some();
    let whole = digits.parse().ok().filter(|_| !is_real).map(Value::Whole);
    whole.or(digits.parse().ok().map(Value::Real)).ok_or(EmptyError)
}

fn quoted<'i>(quote: char) -> impl Parser<&'i str, Value, EmptyError> {
    let escaped = preceded('\\', any).map(|letter| match letter {
        'n' => '\n',
        't' => '\t',
        other => other,
    });
    delimited(quote, repeat(0.., alt((escaped, none_of(quote)))), quote).map(Value::Text)
}
