//! A law with its variables, and what is exact about them.

use std::collections::BTreeSet;

use rug::Rational;

use super::centres::CentreJets;
use crate::kernel::expr::{
    Binding, Declaration, Expr, Name, POWER_BITS, Symbol, plain, resolved, simplified,
};
use crate::kernel::game::{GameFamily, GameKey, ProvedTransition, Threshold};
use crate::kernel::law::Law;
use crate::kernel::{Error, Result};

#[derive(Clone, Debug)]
pub struct Scene {
    /// The law as it was written.
    pub law: Law,
    pub variables: Vec<Declaration>,
    /// The values of `ncrit_k` and `mcrit_k`. One that is missing is unknown.
    pub thresholds: Vec<Threshold>,
    exact: Vec<(Name, Rational)>,
    /// The law with every rational value in, so that its validity is decided exactly.
    pub fixed_law: Law,
    /// The same, but for the variables in which something is differentiated.
    pub moving_law: Law,
    /// The variables that are left in `moving_law`.
    pub parameters: BTreeSet<Name>,
    /// The variables in which a quantity of the law is differentiated.
    pub moved: BTreeSet<Name>,
    /// Whether there is any `diff`.
    pub has_diff: bool,
    /// An error if one of the derivatives has no clear meaning.
    pub derivatives: Result<()>,
    /// There are some if a range leaves the law as it is.
    pub(super) centres: Option<CentreJets>,
}

impl Scene {
    /// The scene in which `expressions` are to be evaluated.
    pub fn new<'a>(
        law: &Law,
        variables: &'a [Declaration],
        thresholds: Vec<Threshold>,
        expressions: impl IntoIterator<Item = &'a Expr>,
    ) -> Self {
        Self::within(
            POWER_BITS,
            law,
            variables,
            thresholds,
            &mut expressions.into_iter(),
        )
    }

    /// The same, where a variable is left to enclosures if it needs a power of more than `power_bits`.
    pub fn within<'a>(
        power_bits: u64,
        law: &Law,
        variables: &'a [Declaration],
        thresholds: Vec<Threshold>,
        expressions: &mut dyn Iterator<Item = &'a Expr>,
    ) -> Self {
        let bindings = Vec::from_iter(variables.iter().filter_map(Declaration::binding));
        let mut exact: Vec<(Name, Rational)> = Vec::new();
        for Binding { name, value } in &bindings {
            let value = value.exact_within(power_bits, &|name| lookup(&exact, name));
            exact.extend(value.map(|value| (name.clone(), value)));
        }
        let mut diffs = Vec::new();
        for expr in variables
            .iter()
            .flat_map(Declaration::expressions)
            .chain(expressions)
        {
            expr.visit_all(&mut |node| {
                if let Expr::Diff(inner, name) = node {
                    diffs.push((&**inner, name));
                }
            });
        }
        let number = |name: &str| lookup(&exact, name).map(Expr::Number);
        let moves = |name: &str| diffs.iter().any(|(_, moving)| &***moving == name);
        let fixed_law = law.substitute(&number);
        let moving_law = match diffs.is_empty() {
            true => fixed_law.clone(),
            false => law.substitute(&|name| number(name).filter(|_| !moves(name))),
        };
        let objection =
            |(expr, name): &(&Expr, &Name)| objection(expr, name, [law, &moving_law], &bindings);
        let through_law = diffs.iter().filter(|(expr, _)| !expr.terms().is_empty());
        let parameters = moving_law.variables();
        let is_apart =
            |one: &Declaration| one.range().is_some() && !parameters.contains(one.name());
        Self {
            centres: variables.iter().any(is_apart).then(CentreJets::default),
            moved: through_law.map(|(_, name)| (*name).clone()).collect(),
            derivatives: diffs.iter().find_map(objection).map_or(Ok(()), Err),
            has_diff: !diffs.is_empty(),
            parameters,
            law: law.clone(),
            variables: variables.to_vec(),
            thresholds,
            exact,
            fixed_law,
            moving_law,
        }
    }

    /// The variables that have a range, with its ends.
    pub fn ranges(&self) -> impl Iterator<Item = (&Name, &Expr, Option<&Expr>)> {
        self.variables.iter().filter_map(Declaration::range)
    }

    /// The variables, with `values` in place of the first ranges.
    pub fn pinned(&self, values: &[Expr]) -> Vec<Declaration> {
        let mut values = values.iter().cloned();
        let pin = |variable: &Declaration| {
            let (name, value) = (variable.range()?.0.clone(), values.next()?);
            Some(Declaration::Value(Binding { name, value }))
        };
        let pinned = self.variables.iter().map(pin).zip(&self.variables);
        pinned
            .map(|(pinned, given)| pinned.unwrap_or_else(|| given.clone()))
            .collect()
    }

    pub fn threshold(&self, (play, k): GameKey) -> Option<&ProvedTransition> {
        self.named(&plain(Symbol::Threshold(play), k))
    }

    /// The transition that `expr` is the name of.
    pub fn named(&self, expr: &Expr) -> Option<&ProvedTransition> {
        let values = resolved(&self.variables);
        let (name, mut all) = (simplified(expr, &values), self.thresholds.iter());
        let threshold = all.find(|one| simplified(&one.name, &values) == name)?;
        Some(&threshold.transition)
    }

    /// Whether `expr` is the name of the one transition of `family`.
    pub fn names_threshold(&self, expr: &Expr, family: &GameFamily) -> bool {
        self.named(expr).is_some_and(|one| one.family == *family)
    }

    /// The transition of `game`, if the law's parameter has its threshold for a value.
    pub fn transition_here(&self, game: GameKey) -> Option<&ProvedTransition> {
        let families = self.thresholds.iter().map(|one| &one.transition.family);
        let mut own = families.filter(|family| family.game() == game && self.has_family(family));
        own.find_map(|family| {
            let here = self.named(&Expr::Variable(family.parameter.clone()));
            here.filter(|one| one.family == *family)
        })
    }

    /// Whether the law of `family` is this one, with the values of the variables other than its parameter.
    pub fn has_family(&self, family: &GameFamily) -> bool {
        let others = self
            .variables
            .iter()
            .filter(|other| *other.name() != family.parameter);
        let fixed = self.law.with_values(&Vec::from_iter(others.cloned()));
        let folded = |law: &Law| law.substitute(&|_| None);
        family.law.is_same(&self.law) || folded(&family.law).is_same(&folded(&fixed))
    }

    /// The value of a variable, if the scene has it exactly.
    pub fn number(&self, name: &str) -> Option<Rational> {
        lookup(&self.exact, name)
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

/// Why the derivative of `expr` in `name`, with the other variables held, would mislead.
fn objection(
    expr: &Expr,
    name: &Name,
    [law, moving_law]: [&Law; 2],
    bindings: &[&Binding],
) -> Option<Error> {
    let (terms, parameters) = (expr.terms(), law.variables());
    let mut used = expr.variables();
    if !terms.is_empty() {
        used.extend(parameters.iter().cloned());
    }
    let mut followers = BTreeSet::from([name.clone()]);
    for Binding { name: other, value } in bindings {
        if !value.variables().is_disjoint(&followers)
            && followers.insert(other.clone())
            && used.contains(other)
        {
            return Some(
                Error::input(format!(
                    "a derivative in {name} holds the other variables, but {other} = {value} moves \
                     with it"
                ))
                .hint(format!(
                    "differentiate in {other}, or write its value in its place"
                )),
            );
        }
    }
    if counts_rounds(expr, name) {
        return Some(
            Error::input(format!(
                "{name} counts moves, so it is a whole number and has no derivative"
            ))
            .hint("take a difference"),
        );
    }
    if terms.is_empty() || !parameters.contains(name) {
        return None;
    }
    if parameters.len() > 1
        && terms
            .iter()
            .any(|term| matches!(term.symbol, Symbol::Threshold(_)))
    {
        return Some(
            Error::input(format!("a threshold has no derivative in {name} here"))
                .hint("compare it at two values"),
        );
    }
    match moving_law.is_normalised() {
        Ok(false) => Some(
            Error::input(format!(
                "for a derivative in {name}, the law's weights must add up to 1 for every {name}"
            ))
            .hint("write one of them as 1 minus the rest"),
        ),
        other => other.err(),
    }
}

/// Whether `name` occurs in the n of a term such as `nl_k(n)`.
fn counts_rounds(expr: &Expr, name: &Name) -> bool {
    let mut occurs = false;
    expr.visit_all(&mut |node| {
        if let Expr::Term(term, n) = node
            && let Symbol::Lose(_) | Symbol::Win(_) | Symbol::Draw(_) = term.symbol
        {
            occurs |= n.iter().any(|n| n.variables().contains(name));
        }
    });
    occurs
}
