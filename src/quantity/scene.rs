//! What is exact about a question: the variables with rational values, and the law with those in.

use std::collections::BTreeSet;

use rug::Rational;

use crate::expr::{Binding, Expr, Name};
use crate::law::Law;

#[derive(Clone, Debug)]
pub struct Scene {
    exact: Vec<(Name, Rational)>,
    /// The law with every rational value in, so that its validity is decided exactly.
    pub fixed_law: Law,
    /// The same, but for the variables in which something is differentiated.
    pub law: Law,
    /// The variables that are left in `law`.
    pub parameters: BTreeSet<Name>,
}

impl Scene {
    pub fn new<'a>(
        law: &Law,
        bindings: impl IntoIterator<Item = &'a Binding>,
        expressions: impl IntoIterator<Item = &'a Expr>,
    ) -> Self {
        let mut exact: Vec<(Name, Rational)> = Vec::new();
        let mut moving = BTreeSet::new();
        for Binding { name, value } in bindings {
            differentiated(value, &mut moving);
            let value = value.exact(&|name| lookup(&exact, name));
            exact.extend(value.map(|value| (name.clone(), value)));
        }
        for expression in expressions {
            differentiated(expression, &mut moving);
        }
        let number = |name: &str| lookup(&exact, name).map(Expr::Number);
        let fixed_law = law.substitute(&number);
        let law = match moving.is_empty() {
            true => fixed_law.clone(),
            false => law.substitute(&|name| number(name).filter(|_| !moving.contains(name))),
        };
        Self {
            parameters: law.variables(),
            exact,
            fixed_law,
            law,
        }
    }

    /// The value of `expr`, if exact arithmetic gives it.
    pub fn exact(&self, expr: &Expr) -> Option<Rational> {
        expr.exact(&|name| lookup(&self.exact, name))
    }
}

fn lookup(values: &[(Name, Rational)], name: &str) -> Option<Rational> {
    values
        .iter()
        .find(|(known, _)| &**known == name)
        .map(|(_, value)| value.clone())
}

fn differentiated(expr: &Expr, names: &mut BTreeSet<Name>) {
    if let Expr::Diff(_, name) = expr {
        names.insert(name.clone());
    }
    for child in expr.children() {
        differentiated(child, names);
    }
}
