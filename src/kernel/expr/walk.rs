//! Looking through trees, and rewriting them.

use std::collections::BTreeSet;

use super::identities::plain;
use super::tree::{Claim, Expr, Function, Name, Operator, Relation, Symbol, Term};
use crate::kernel::{Play, work};

/// The memory of one node, with what the allocator adds.
const NODE_BYTES: u64 = 64;

impl Expr {
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        work::spend(1);
        let (boxed, listed): ([Option<&Self>; 2], &[Self]) = match self {
            Self::Number(_) | Self::E | Self::Pi | Self::Variable(_) => ([None, None], &[]),
            Self::Neg(x) | Self::Diff(x, _) => ([Some(x), None], &[]),
            Self::Binary(_, x, y) => ([Some(x), Some(y)], &[]),
            Self::Call(_, args) | Self::Term(_, args) => ([None, None], args),
        };
        boxed.into_iter().flatten().chain(listed)
    }

    /// The same node, with `f` applied to each of its children.
    pub fn map_children(&self, f: &mut impl FnMut(&Self) -> Self) -> Self {
        work::spend(1);
        match self {
            Self::Number(_) | Self::E | Self::Pi | Self::Variable(_) => self.copied(),
            Self::Neg(x) => -f(x),
            Self::Binary(operator, x, y) => Self::binary(*operator, f(x), f(y)),
            Self::Call(function, args) => Self::Call(*function, args.iter().map(f).collect()),
            Self::Term(term, args) => Self::Term(*term, args.iter().map(f).collect()),
            Self::Diff(x, name) => Self::Diff(Box::new(f(x)), name.clone()),
        }
    }

    /// A clone that the meter knows of, for where a short text can ask for many.
    pub fn copied(&self) -> Self {
        self.visit(&mut |node| match node {
            Self::Number(value) => work::copy(value),
            _ => work::keep(NODE_BYTES * node.children().count() as u64),
        });
        self.clone()
    }

    fn visit(&self, f: &mut dyn FnMut(&Self)) {
        f(self);
        self.children().for_each(|child| child.visit(f));
    }

    /// The variables that are written, that of a `diff` included.
    pub fn variables(&self) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        self.add_variables(&mut names);
        names
    }

    pub fn add_variables(&self, names: &mut BTreeSet<Name>) {
        self.visit(&mut |node| {
            if let Self::Variable(name) | Self::Diff(_, name) = node {
                names.insert(name.clone());
            }
        });
    }

    pub fn terms(&self) -> BTreeSet<Term> {
        let mut terms = BTreeSet::new();
        self.visit(&mut |node| {
            if let Self::Term(term, _) = node {
                terms.insert(*term);
            }
        });
        terms
    }

    /// The games whose `ncrit_k` or `mcrit_k` occurs.
    pub fn thresholds(&self) -> impl Iterator<Item = (Play, usize)> + use<> {
        self.terms()
            .into_iter()
            .filter_map(|term| match term.symbol {
                Symbol::Threshold(play) => Some((play, term.index)),
                _ => None,
            })
    }

    /// The parts that are a `diff`.
    pub fn derivatives(&self) -> Vec<Self> {
        match self {
            Self::Diff(..) => vec![self.copied()],
            _ => self.children().flat_map(Self::derivatives).collect(),
        }
    }

    /// Whether a quantity occurs that needs a valid law. A threshold is only a number.
    pub fn needs_law(&self) -> bool {
        (self.terms().iter()).any(|term| !matches!(term.symbol, Symbol::Threshold(_)))
    }

    /// Whether a quantity of the game is applied to an argument.
    pub fn has_arguments(&self) -> bool {
        matches!(self, Self::Term(_, arguments) if !arguments.is_empty())
            || self.children().any(Self::has_arguments)
    }

    /// Whether there is no quantity of the game and no `diff`.
    pub fn is_elementary(&self) -> bool {
        !matches!(self, Self::Term(..) | Self::Diff(..)) && self.children().all(Self::is_elementary)
    }

    /// Whether it has no corner, no outcome and no pivot rate, so that it is analytic inside its domain.
    pub fn is_analytic(&self) -> bool {
        use Symbol::{Draw, Duration, Lose, Pivot, Win};
        let has_corners = match self {
            Self::Call(function, _) => {
                matches!(function, Function::Abs | Function::Min | Function::Max)
            }
            Self::Term(term, _) => matches!(
                term.symbol,
                Lose(_) | Win(_) | Draw(_) | Duration(_) | Pivot(_)
            ),
            _ => false,
        };
        !has_corners && self.children().all(Self::is_analytic)
    }

    /// Whether an elementary operation in it may have a corner, a pole or an infinite slope.
    pub fn has_edges(&self) -> bool {
        matches!(
            self,
            Self::Call(..) | Self::Binary(Operator::Div | Operator::Pow, ..)
        ) || self.children().any(Self::has_edges)
    }

    pub fn nodes(&self) -> usize {
        1 + self.children().map(Self::nodes).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children().map(Self::depth).max().unwrap_or(0)
    }

    /// Replaces variables, all at once. This is for expressions without `diff`: fixing a variable
    /// under a derivative would change the derivative.
    pub fn substitute(&self, values: &impl Fn(&str) -> Option<Self>) -> Self {
        match self {
            Self::Variable(name) => values(name).as_ref().unwrap_or(self).copied(),
            _ => self.map_children(&mut |child| child.substitute(values)),
        }
    }
}

impl Claim {
    /// The `And` or the `Or` of `parts`. A single part stands for itself.
    pub fn joined(parts: Vec<Self>, join: fn(Vec<Self>) -> Self) -> Self {
        <[Self; 1]>::try_from(parts).map_or_else(join, |[only]| only)
    }

    /// A claim that has a value exactly where `expr` has one.
    pub fn about(expr: Expr) -> Self {
        Self::Compare(expr, Relation::Equal, 0.into())
    }

    /// A claim that has a value exactly where the law is valid.
    pub fn about_law() -> Self {
        Self::about(plain(Symbol::Chi, 0))
    }

    /// The same claim, with what `f` makes of each comparison, from left to right.
    pub fn map_comparisons(&self, f: &mut dyn FnMut(&Expr, Relation, &Expr) -> Self) -> Self {
        let mut all = |parts: &[Self]| parts.iter().map(|part| part.map_comparisons(f)).collect();
        match self {
            Self::And(parts) => Self::And(all(parts)),
            Self::Or(parts) => Self::Or(all(parts)),
            Self::Compare(left, relation, right) => f(left, *relation, right),
            Self::Implies(given, then) => Self::Implies(
                Box::new(given.map_comparisons(f)),
                Box::new(then.map_comparisons(f)),
            ),
        }
    }

    /// Both sides of every comparison, from left to right.
    pub fn sides(&self) -> Vec<&Expr> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::sides).collect(),
            Self::Implies(given, then) => [given.sides(), then.sides()].concat(),
        }
    }
}
