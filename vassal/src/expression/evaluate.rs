//! Working out a parsed expression.

use super::parse::Node;
use super::{Flow, Operator, Scope, Stop, Value, methods};

fn all(nodes: &[Node], scope: &dyn Scope) -> Flow<Vec<Value>> {
    nodes.iter().map(|node| node.evaluate(scope)).collect()
}

fn property(name: &str, scope: &dyn Scope) -> Flow<String> {
    let text = scope.property(name)?.unwrap_or_default();
    scope.meter().pay_for(text.len()).map(|()| text)
}

impl Node {
    pub fn evaluate(&self, scope: &dyn Scope) -> Flow<Value> {
        scope.meter().enter()?;
        scope.meter().leave(match self {
            Self::Literal(value) => Ok(value.clone()),
            Self::Name(name) => {
                property(name, scope).map(|it| Value::of_property(it, scope.meter()))
            }
            Self::Call(name, nodes) => call(name, nodes, scope),
            Self::Methods(first, methods) => first.with_methods(methods, scope),
            Self::Chain(first, rest) => first.followed_by(rest, scope),
            Self::Choice(choices, last) => choose(choices, last, scope),
        })
    }

    pub fn always_takes_a_chance(&self) -> bool {
        match self {
            Self::Call(name, _) if name.ends_with("andom") => true,
            Self::Call(name, nodes) => {
                name != "If" && nodes.iter().any(Self::always_takes_a_chance)
            }
            Self::Chain(first, rest) => {
                let sure = rest.iter().filter(|it| !matches!(it.0, Operator::And | Operator::Or));
                sure.map(|it| &it.1).chain([&**first]).any(Self::always_takes_a_chance)
            }
            _ => false,
        }
    }

    fn with_methods(&self, methods: &[(String, Vec<Self>)], scope: &dyn Scope) -> Flow<Value> {
        let first = match self {
            Self::Name(name) => Value::Text(property(name, scope)?),
            _ => self.evaluate(scope)?,
        };
        methods.iter().try_fold(first, |value, (name, nodes)| {
            methods::method(value, name, &all(nodes, scope)?, scope.meter())
        })
    }

    fn followed_by(&self, rest: &[(Operator, Self)], scope: &dyn Scope) -> Flow<Value> {
        rest.iter().try_fold(self.evaluate(scope)?, |left, (operator, right)| match operator {
            Operator::And | Operator::Or if left.truth()? == (*operator == Operator::Or) => {
                Ok(left)
            }
            Operator::And | Operator::Or => right.evaluate(scope)?.truth().map(Value::Truth),
            _ => left.join(*operator, right.evaluate(scope)?, scope.meter()),
        })
    }
}

fn choose(choices: &[(Node, Node)], last: &Node, scope: &dyn Scope) -> Flow<Value> {
    for (condition, node) in choices {
        if condition.evaluate(scope)?.truth()? {
            return node.evaluate(scope);
        }
    }
    last.evaluate(scope)
}

fn call(name: &str, nodes: &[Node], scope: &dyn Scope) -> Flow<Value> {
    if let ("If", [condition, then, otherwise]) = (name, nodes) {
        return if condition.evaluate(scope)?.truth()? { then } else { otherwise }.evaluate(scope);
    }
    let values = all(nodes, scope)?;
    match (name, &values[..]) {
        ("GetProperty" | "GetLocalizedProperty", [name]) => {
            property(&name.text(), scope).map(Value::wrapped)
        }
        ("GetString", [name]) => property(&name.text(), scope).map(Value::Text),
        ("Random", [least, most]) if least == most => Ok(least.clone()),
        ("Random", [most]) => scope.lot(1, most.whole()?).map(Value::Whole),
        ("Random", [least, most]) => scope.lot(least.whole()?, most.whole()?).map(Value::Whole),
        ("Random" | "IsRandom" | "Math.random", _) => Err(Stop::Chance),
        ("Audit" | "Sleep", _) => Ok(Value::Text(String::new())),
        _ => methods::function(name, &values).unwrap_or_else(|| scope.call(name, &values)),
    }
}
