//! Checks a `claim` proof.

use std::collections::BTreeMap;

use super::draws::{self, Change};
use super::enclose::Confirm;
use super::format::{ClaimLeaf, ClaimProof, Exact, Proof, Variable};
use super::{Cell, Checker, Enclose, Refusal, Statement, Theorem, Threshold};
use crate::expr::{Binding, Declaration, Parser, Symbol, Term, as_plain};
use crate::law::Law;
use crate::{Error, Result};

/// `law` is the proof's own, if it has one.
pub fn check(proof: &ClaimProof, law: &Law) -> Result<Theorem, Refusal> {
    let parser = Parser::new(None);
    let claim = parser.claim(&proof.claim)?;
    let variables = proof
        .variables
        .iter()
        .map(|variable| declaration(variable, &parser));
    let variables: Vec<Declaration> = variables.collect::<Result<_>>()?;
    let terms = Statement::terms(&claim, &variables);
    Refusal::unless(
        terms.is_empty() == proof.law.is_none(),
        "the law is missing, or nothing uses it",
    )?;
    let thresholds = proof.thresholds.iter().map(|proof| threshold(proof, law));
    let thresholds: Vec<Threshold> = thresholds.collect::<Result<_, _>>()?;
    let repeats = |(i, a): (usize, &Threshold)| {
        thresholds[..i]
            .iter()
            .any(|b| (a.k, a.play) == (b.k, b.play))
    };
    Refusal::unless(
        !thresholds.iter().enumerate().any(repeats),
        "a threshold is proved twice",
    )?;

    let is_proved = |term: &Term| match term.symbol {
        Symbol::Threshold(play) => thresholds
            .iter()
            .any(|t| (t.k, t.play) == (term.index, play)),
        _ => true,
    };
    Refusal::unless(terms.iter().all(is_proved), "a threshold has no proof")?;

    let statement = Statement::new(law, &claim, &variables, &thresholds)?;
    Refusal::unless(
        statement.scene.law.is_normalised() == Ok(true),
        "the law's weights do not add up to 1",
    )?;
    // No leaf would be confirmed, and each would try every precision first.
    if statement.scene.fixed_law.variables().is_empty()
        && let Err(fault) = statement.scene.fixed_law.check(&[], 256)
        && fault.is_without_value()
    {
        return Err(Refusal::Invalid(fault.to_string()));
    }
    let unbounded = statement.ranges().any(|(_, _, to)| to.is_none());
    Refusal::unless(
        unbounded == proof.tail.is_some(),
        "a range ends in inf exactly if there is a tail",
    )?;
    let tail = proof.tail.as_ref().map(Exact::value).transpose()?;
    Refusal::unless(
        tail.iter().all(|start| statement.holds_from(start)),
        "the tail lemma does not give the claim",
    )?;
    let bounded = statement.up_to(tail.as_ref())?;
    let rule = |leaf: &ClaimLeaf| {
        Ok(Confirm(Enclose {
            statement: &bounded,
            brackets: brackets(leaf)?,
        }))
    };
    Checker::STRICT.confirm(&Cell::unit(bounded.ranges().count()), &proof.cover, rule)?;
    Ok(statement.theorem(tail.as_ref(), Checker::STRICT))
}

fn declaration(variable: &Variable, parser: &Parser) -> Result<Declaration> {
    Ok(match variable {
        Variable::Value { name, value } => Declaration::Value(Binding {
            name: parser.name(name)?,
            value: parser.expression(value)?,
        }),
        Variable::Range { name, from, to } => Declaration::Range {
            name: parser.name(name)?,
            from: parser.expression(from)?,
            to: (to != Exact::INFINITY)
                .then(|| parser.expression(to))
                .transpose()?,
        },
    })
}

fn threshold(proof: &Proof, law: &Law) -> Result<Threshold, Refusal> {
    let Proof::Draws(proof) = proof else {
        return Err(Error::input("a threshold needs a `draws` proof").into());
    };
    Refusal::unless(
        Law::parse(&proof.law)?.family() == law.family(),
        "a threshold is proved for another law",
    )?;
    let phases = draws::check(proof, law).map_err(|refusal| refusal.within("in a threshold"))?;
    let Ok(
        [
            Change {
                kind,
                draws,
                bracket,
            },
        ],
    ) = <[Change; 1]>::try_from(phases.transitions)
    else {
        return Err(Refusal::Invalid(
            "a threshold's proof has not exactly one transition".into(),
        ));
    };
    let (family, span) = (phases.family, phases.span);
    Ok(Threshold {
        parameter: family.parameter,
        k: family.k,
        play: family.play,
        span,
        kind,
        draws,
        bracket,
    })
}

fn brackets(leaf: &ClaimLeaf) -> Result<BTreeMap<(crate::Play, usize), [rug::Rational; 2]>> {
    let ClaimLeaf::Bracketed { least, .. } = leaf else {
        return Ok(BTreeMap::new());
    };
    let entry = |(name, bracket): (&String, _)| match as_plain(&Parser::new(None).expression(name)?)
    {
        Some((Symbol::Lose(play), k)) => Ok(((play, k), Exact::pair(bracket)?)),
        _ => Err(Error::input("only nl_k and ml_k have brackets")),
    };
    least.iter().map(entry).collect()
}
