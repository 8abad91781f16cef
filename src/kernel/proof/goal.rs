//! A claim or an equation as it was typed, with its law and its variables.

use std::collections::BTreeSet;

use rug::Rational;

use super::certificate::Certificate;
use super::format::{Proof, Setting, Variable};
use super::refusal::Refusal;
use super::words::{CLAUSE_BOXES, Theorem};
use crate::kernel::expr::{Claim, Declaration, Expr, Symbol};
use crate::kernel::game::{Digits, Threshold};
use crate::kernel::law::Law;
use crate::kernel::proof::claim::{CENSUS_BOXES, Census, Statement};
use crate::kernel::proof::draws::{NamedPhases, ThresholdQuestion};
use crate::kernel::quantity::Scene;
use crate::kernel::{Allowance, Error, Precision, Result};

/// Stands in where a proof has no law. No quantity can then occur.
pub const UNUSED_LAW: &str = "poisson(1)";
pub const EMPTY: &str = "no point counts, so the theorem is empty";
const TAIL: &str = "a range is unbounded exactly if there is a tail";

/// A claim that is to be decided. Nothing can change it.
pub struct Goal {
    /// What its certificate says, from which the statement was read.
    setting: Setting,
    statement: Statement,
}

/// A goal whose unbounded ranges are cut off, and whose points have been counted.
pub struct Examined<'a> {
    pub(super) goal: &'a Goal,
    pub(super) cut: Option<Rational>,
    bounded: Statement,
    census: Census,
}

/// A theorem, and its proof.
pub struct Proved {
    theorem: Theorem,
    certificate: Certificate,
}

impl Proved {
    pub(in crate::kernel) fn new(theorem: Theorem, certificate: Certificate) -> Self {
        Self {
            theorem,
            certificate,
        }
    }

    pub fn into_parts(self) -> (Theorem, Certificate) {
        (self.theorem, self.certificate)
    }
}

impl Goal {
    /// Writes the claim as its certificate will have it, and reads that as `verify` will. The format
    /// has no mean durations, so a claim with one is taken as it is.
    pub fn new(
        typed: &Law,
        claim: &Claim,
        variables: &[Declaration],
        (thresholds, digits): (&[NamedPhases], Digits),
    ) -> Result<Self> {
        let thresholds = own_thresholds(typed, variables, thresholds)?;
        let variables = variables
            .iter()
            .map(|one| one.map(Expr::with_plain_thresholds));
        let variables = &Vec::from_iter(variables);
        let claim = &claim.map_comparisons(&mut |left, relation, right| {
            Claim::Compare(
                left.with_plain_thresholds(),
                relation,
                right.with_plain_thresholds(),
            )
        });
        let scene = Scene::new(typed, variables, Vec::new(), claim.sides());
        scene.derivatives.clone()?;
        let law = stated_law(&scene, &thresholds);
        let uses_law = !Statement::terms(claim, variables).is_empty();
        if uses_law && !law.is_normalised()? {
            return Err(Error::input(format!(
                "the weights of {law} must add up to 1 on the whole range"
            )));
        }
        let threshold = |named: &&NamedPhases| {
            let (name, threshold) = (named.name.with_plain_thresholds(), named.threshold()?);
            Some((
                Threshold {
                    name,
                    ..threshold.with(digits)
                },
                named.phases.proof()?,
            ))
        };
        let (thresholds, proofs) = thresholds.iter().filter_map(threshold).unzip();
        let texts = || (variables.iter().flat_map(Declaration::expressions)).chain(claim.sides());
        let setting = Setting {
            law: uses_law.then(|| law.to_string()),
            definitions: Vec::from_iter(Expr::definitions(texts()).into_iter().map(Into::into)),
            variables: variables.iter().map(Variable::from).collect(),
            assumptions: Vec::new(),
            thresholds: proofs,
        };
        if Statement::has_durations(claim, variables) {
            let statement = Statement::new(law, claim, variables, thresholds)?;
            return Ok(Self { setting, statement });
        }
        let law = Law::from_canonical(setting.law.as_deref().unwrap_or(UNUSED_LAW))?;
        let law = if typed.is_assumed() {
            law.assume_valid()
        } else {
            law
        };
        let claim = setting.claim(&claim.to_string())?;
        let goal = Self::read(setting, &claim, &law, thresholds)?;
        // A variable may have the name of a quantity, or a parameter that of a variable.
        let names = |expr: &Expr| (expr.terms(), expr.variables());
        match texts()
            .map(names)
            .eq(goal.statement.expressions().map(names))
        {
            true => Ok(goal),
            false => Err(Error::input("a name has two meanings here").hint("rename it")),
        }
    }

    /// `law` is that of the `setting`.
    pub(super) fn read(
        setting: Setting,
        claim: &Claim,
        law: &Law,
        thresholds: Vec<Threshold>,
    ) -> Result<Self> {
        let statement = Statement::new(law, claim, &setting.declarations()?, thresholds)?;
        Ok(Self { setting, statement })
    }

    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The lowest version of the format that has its quantities.
    pub(super) fn version(&self) -> u64 {
        let mut is_new = false;
        for expr in self.statement.expressions() {
            expr.visit(&mut |node| {
                let is_rate = node
                    .term()
                    .is_some_and(|term| matches!(term.symbol, Symbol::Pivot(_)));
                is_new |= is_rate || matches!(node, Expr::Use(..));
            });
        }
        1 + u64::from(is_new)
    }

    /// The setting's own reading of a `text`.
    pub(super) fn expression(&self, text: &str) -> Result<Expr> {
        self.setting.expression(text)
    }

    /// Cuts the unbounded ranges off at `cut`, and looks at up to `boxes` boxes for what counts.
    pub fn examine(
        &self,
        cut: Option<Rational>,
        precision: Precision,
        boxes: u64,
    ) -> Result<Examined<'_>> {
        let bounded = self.statement.up_to(cut.as_ref())?;
        Ok(Examined {
            census: bounded.census(precision, boxes)?,
            goal: self,
            cut,
            bounded,
        })
    }

    /// The same, as `verify` does it. Only several ranges need a long look, to show that none is empty.
    pub(super) fn reexamine(&self, cut: Option<Rational>) -> Result<Examined<'_>, Refusal> {
        self.admit(false)?;
        let boxes = if self.statement.cube().sides.len() > 1 {
            CENSUS_BOXES
        } else {
            CLAUSE_BOXES
        };
        Refusal::step(Allowance::current(), || {
            Refusal::unless(cut.is_some() == self.is_unbounded(), TAIL)?;
            let examined = self.examine(cut, Precision::STRICT, boxes);
            examined.map_err(|error| Refusal::Invalid(error.to_string()))
        })
    }

    fn is_unbounded(&self) -> bool {
        self.statement
            .scene
            .variables
            .iter()
            .any(Declaration::is_unbounded)
    }

    /// What `docs/certificates.md` asks of the law, the variables and the thresholds. A proof
    /// that `names_lemma` 8 for its tail may have a Poisson law that it does not use.
    pub(super) fn admit(&self, names_lemma: bool) -> Result<(), Refusal> {
        let (statement, scene) = (&self.statement, &self.statement.scene);
        let is_spare = names_lemma && statement.tail_family().is_some_and(|f| f.is_poisson());
        Refusal::unless(
            statement.uses_law() == self.setting.law.is_some() || is_spare,
            "the law is missing, or nothing uses it",
        )?;
        scene
            .derivatives
            .clone()
            .map_err(|why| Refusal::Invalid(why.to_string()))?;
        let families = Vec::from_iter(scene.thresholds.iter().map(|t| &t.transition.family));
        let games = BTreeSet::from_iter(families.iter().map(|family| family.game()));
        Refusal::unless(games.len() == families.len(), "a threshold is proved twice")?;
        let needed = statement.expressions().flat_map(Expr::thresholds);
        let mut needed = needed.filter_map(Expr::threshold_game);
        Refusal::unless(
            needed.all(|game| games.contains(&game)),
            "a threshold has no proof",
        )?;
        Refusal::unless(
            families.iter().all(|family| scene.has_family(family)),
            "a threshold is proved for another law",
        )?;
        let is_normalised = scene.moving_law.is_normalised() == Ok(true);
        Refusal::unless(is_normalised, "the law's weights do not add up to 1")
    }

    /// Checks that there is a `cut` exactly if a range is unbounded, and that all `is_settled` beyond it.
    pub(super) fn admit_cut(
        &self,
        cut: Option<&Rational>,
        is_settled: impl FnOnce(&Rational) -> bool,
    ) -> Result<(), Refusal> {
        Refusal::unless(self.is_unbounded() == cut.is_some(), TAIL)?;
        Refusal::unless(
            cut.is_none_or(|cut| self.statement.may_be_cut(cut) && is_settled(cut)),
            "the tail is not confirmed",
        )
    }

    /// `theorem`, with the certificate that `proof` makes from the goal's setting.
    pub(super) fn proved(&self, theorem: Theorem, proof: impl FnOnce(Setting) -> Proof) -> Proved {
        let assumptions = theorem.assumptions.clone();
        let mut certificate = Certificate::of(proof(Setting {
            assumptions,
            ..self.setting.clone()
        }));
        certificate.version = certificate.version.max(self.version());
        Proved::new(theorem, certificate)
    }
}

/// Those of the `given` proofs that are about what their names say, one for each game.
fn own_thresholds<'a>(
    typed: &Law,
    variables: &[Declaration],
    given: &'a [NamedPhases],
) -> Result<Vec<&'a NamedPhases>> {
    let mut own: Vec<&NamedPhases> = Vec::new();
    for named @ NamedPhases { name, phases } in given {
        let statement = ThresholdQuestion::new(typed, variables, name)?.statement()?;
        let earlier = own
            .iter()
            .find(|one| one.phases.family.game() == phases.family.game());
        match earlier {
            Some(earlier) if statement.is_about(&earlier.phases) => {}
            None if statement.is_about(phases) => own.push(named),
            _ => {
                let message =
                    format!("a proof has one threshold for each game, and {name} is a second");
                return Err(Error::input(message).hint("`kjump check` compares several"));
            }
        }
    }
    Ok(own)
}

/// A certificate's law has a mass of 1 identically, and is that of its thresholds, perhaps at fixed
/// values. A value may go into it only if no `diff` moves that variable.
fn stated_law<'a>(scene: &'a Scene, thresholds: &[&'a NamedPhases]) -> &'a Law {
    let (typed, mut laws) = (
        &scene.law,
        thresholds.iter().map(|one| &one.phases.family.law),
    );
    let is_kept =
        |law: &Law, name| !typed.variables().contains(name) || law.variables().contains(name);
    match laws.next() {
        Some(law)
            if laws.all(|other| other == law)
                && scene.moved.iter().all(|name| is_kept(law, name)) =>
        {
            law
        }
        None if typed.variables().len() > 1 => &scene.moving_law,
        _ if typed.is_normalised() == Ok(true) => typed,
        _ => &scene.moving_law,
    }
}

impl Examined<'_> {
    pub fn bounded(&self) -> &Statement {
        &self.bounded
    }

    pub fn is_cut(&self) -> bool {
        self.cut.is_some()
    }

    pub fn census(&self) -> &Census {
        &self.census
    }
}
