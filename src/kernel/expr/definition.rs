//! The names inside a definition, and its value at given arguments.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::identities::plain;
use super::tree::{Definition, Expr, Name, Symbol, Term};
use crate::kernel::{Play, limits};

/// It joins the name of a function to that of its parameter. No user can type it.
const JOINT: char = '#';

/// A name as it was typed.
pub fn shown(name: &str) -> &str {
    name.rsplit(JOINT).next().unwrap_or(name)
}

pub(super) fn is_local(name: &str) -> bool {
    name.contains(JOINT)
}

impl Definition {
    pub fn new(name: Name, parameters: Vec<Name>, value: Expr) -> Self {
        Self {
            nodes: value.nodes(),
            depth: value.depth(),
            built_in: None,
            name,
            parameters,
            value,
        }
    }

    /// G, F, H or J, whose fixed points may be asked for.
    pub fn of_term(term: Term) -> Self {
        let name = term.to_string();
        let x = Self::local(&name, "x");
        let value = Expr::Term(term, vec![Expr::Variable(x.clone())]);
        Self {
            built_in: Some(term),
            ..Self::new(name.into(), vec![x], value)
        }
    }

    /// The name that a `parameter` has inside its `function`.
    pub fn local(function: &str, parameter: &str) -> Name {
        format!("{function}{JOINT}{parameter}").into()
    }

    /// Its fixed points are those from 0 to this end.
    pub fn end(&self) -> Expr {
        match self.built_in {
            Some(Term { index: k @ 2.., .. }) => plain(Symbol::Centre(Play::Normal), k - 1),
            _ => 1.into(),
        }
    }

    /// Its value at `arguments`.
    pub fn written_out(&self, arguments: &[Expr]) -> Option<Expr> {
        self.put_in(arguments, &self.value)
    }

    /// A `part` of its value at `arguments`. `None` if that is too long, or if it holds a `diff`,
    /// which would move the arguments too.
    pub fn put_in(&self, arguments: &[Expr], part: &Expr) -> Option<Expr> {
        let argument = |name: &str| {
            let index = self.parameters.iter().position(|own| own == name)?;
            arguments.get(index)
        };
        let (mut nodes, mut has_diff) = (0, false);
        part.visit(&mut |node| {
            has_diff |= matches!(node, Expr::Diff(..));
            nodes += match node {
                Expr::Variable(name) if nodes <= limits::DEFINED_NODES => {
                    argument(name).map_or(1, Expr::nodes)
                }
                _ => 1,
            };
        });
        let value = || part.substitute(&|name| argument(name).cloned());
        (!has_diff && nodes <= limits::DEFINED_NODES).then(value)
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Definition {}

impl PartialOrd for Definition {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Definition {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(&other.name)
    }
}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
