//! Looking through trees, and rewriting them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::definition::is_local;
use super::identities::plain;
use super::tree::{Claim, Definition, Expr, Function, Name, Operator, Relation, Symbol, Term, Use};
use crate::kernel::{Play, work};

/// The memory of one node, with what the allocator adds.
const NODE_BYTES: u64 = 64;

impl Expr {
    /// Its arguments. The value of a definition is not one of them.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        work::spend(1);
        let (boxed, listed): ([Option<&Self>; 2], &[Self]) = match self {
            Self::Number(_) | Self::E | Self::Pi | Self::Variable(_) => ([None, None], &[]),
            Self::Neg(x) | Self::Diff(x, _) => ([Some(x), None], &[]),
            Self::Binary(_, x, y) => ([Some(x), Some(y)], &[]),
            Self::Call(_, args) | Self::Term(_, args) => ([None, None], args),
            Self::Use(.., args) | Self::Threshold(_, args) => ([None, None], args),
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
            Self::Use(how, definition, args) => {
                Self::Use(*how, definition.clone(), args.iter().map(f).collect())
            }
            Self::Threshold(own, ends) => {
                Self::Threshold(own.clone(), ends.iter().map(f).collect())
            }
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

    pub fn visit(&self, f: &mut dyn FnMut(&Self)) {
        f(self);
        self.children().for_each(|child| child.visit(f));
    }

    /// Visits the nodes that occur in it: its own, and those of the definitions that it uses.
    pub fn visit_all<'a>(&'a self, f: &mut dyn FnMut(&'a Self)) {
        self.visit_new(&mut Vec::new(), f);
    }

    /// The same, but for the definitions that are `seen`. It adds each after those that it uses.
    fn visit_new<'a>(&'a self, seen: &mut Vec<&'a Definition>, f: &mut dyn FnMut(&'a Self)) {
        f(self);
        if let Self::Use(_, definition, _) = self
            && !seen.contains(&&**definition)
        {
            definition.value.visit_new(seen, f);
            seen.push(definition);
        }
        self.children().for_each(|child| child.visit_new(seen, f));
    }

    /// The user's definitions that occur in `expressions`, each after those that it uses.
    pub fn definitions<'a>(expressions: impl Iterator<Item = &'a Self>) -> Vec<&'a Definition> {
        let mut seen = Vec::new();
        expressions.for_each(|expr| expr.visit_new(&mut seen, &mut |_| {}));
        seen.retain(|definition| definition.built_in.is_none());
        seen
    }

    /// The variables that are written, that of a `diff` included.
    pub fn variables(&self) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        self.add_variables(&mut names);
        names
    }

    pub fn add_variables(&self, names: &mut BTreeSet<Name>) {
        self.visit_all(&mut |node| {
            if let Self::Variable(name) | Self::Diff(_, name) = node
                && !is_local(name)
            {
                names.insert(name.clone());
            }
        });
    }

    pub fn terms(&self) -> BTreeSet<Term> {
        let mut terms = BTreeSet::new();
        self.visit_all(&mut |node| terms.extend(node.term()));
        terms
    }

    /// The quantity of the game that it is, if it is one.
    pub fn term(&self) -> Option<Term> {
        match self {
            Self::Term(term, _) => Some(*term),
            Self::Threshold(threshold, _) => Some(threshold.0),
            _ => None,
        }
    }

    /// Each `ncrit_k` and `mcrit_k` that occurs, with its variable and its range if it has them.
    pub fn thresholds(&self) -> Vec<&Self> {
        let mut found = Vec::new();
        self.visit_all(&mut |node| {
            found.extend(node.threshold_game().map(|_| node));
        });
        found
    }

    /// The game of which it is a threshold, if it is one.
    pub fn threshold_game(&self) -> Option<(Play, usize)> {
        self.term().and_then(|term| match term.symbol {
            Symbol::Threshold(play) => Some((play, term.index)),
            _ => None,
        })
    }

    /// The parts that are a `diff`, or a call, which has primes or holds one.
    pub fn derivatives(&self) -> Vec<Self> {
        match self {
            Self::Diff(..) | Self::Use(Use::Call { .. }, ..) => vec![self.copied()],
            _ => self.children().flat_map(Self::derivatives).collect(),
        }
    }

    /// Whether a quantity occurs that needs a valid law. A threshold is only a number.
    pub fn needs_law(&self) -> bool {
        (self.terms().iter()).any(|term| !matches!(term.symbol, Symbol::Threshold(_)))
    }

    /// Whether a quantity of the game is applied to an argument, or a definition is used.
    pub fn has_arguments(&self) -> bool {
        matches!(self, Self::Term(_, arguments) if !arguments.is_empty())
            || matches!(self, Self::Use(..))
            || self.children().any(Self::has_arguments)
    }

    /// Whether its last operation is none of arithmetic and the elementary functions.
    pub fn is_special(&self) -> bool {
        matches!(
            self,
            Self::Term(..) | Self::Diff(..) | Self::Use(..) | Self::Threshold(..)
        )
    }

    pub fn is_elementary(&self) -> bool {
        !self.is_special() && self.children().all(Self::is_elementary)
    }

    /// Whether it has no corner, no outcome, no pivot rate and no definition, so that it is analytic inside its domain.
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
            Self::Use(..) => true,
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
        let own = self.definition().map_or(0, |definition| definition.nodes);
        (self.children().map(Self::nodes)).fold(own.saturating_add(1), usize::saturating_add)
    }

    pub fn depth(&self) -> usize {
        let own = self.definition().map_or(0, |definition| definition.depth);
        1 + own + self.children().map(Self::depth).max().unwrap_or(0)
    }

    fn definition(&self) -> Option<&Definition> {
        match self {
            Self::Use(_, definition, _) => Some(definition),
            _ => None,
        }
    }

    /// With each threshold under its plain name, as a certificate has it.
    pub fn with_plain_thresholds(&self) -> Self {
        match self.map_children(&mut Self::with_plain_thresholds) {
            Self::Threshold(threshold, _) => Self::Term(threshold.0, Vec::new()),
            Self::Use(how, old, args) if old.built_in.is_none() => {
                let value = old.value.with_plain_thresholds();
                let new = Definition::new(old.name.clone(), old.parameters.clone(), value);
                Self::Use(how, Arc::new(new), args)
            }
            other => other,
        }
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
