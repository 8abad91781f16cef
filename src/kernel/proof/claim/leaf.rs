//! The leaves of a claim's cover: the one that a certificate names, and the choice of one in a search.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::bound::Bound;
use super::enclose::Enclose;
use super::end::EndRule;
use super::germs::Fate;
use super::statement::Statement;
use crate::kernel::arith::{Big, Enclosure};
use crate::kernel::expr::{Expr, Grammar, Names, no_value};
use crate::kernel::proof::checker::{Rule, Trial};
use crate::kernel::proof::format::{ClaimLeaf, EndName};
use crate::kernel::proof::function::{Function, Patch};
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::{Budget, Cell, Effort, MPFR_BITS, Precision, ROOT_BOXES, limits};

/// A search looks for a contact at so many of the constants in a claim.
const CONSTANTS: usize = 16;

/// The rule that a leaf names.
pub enum Named<'a> {
    Enclose(Enclose<'a>),
    End(EndRule<'a>),
}

impl<'a> Named<'a> {
    pub fn new(bound: &'a Bound<'a>, leaf: &ClaimLeaf) -> Result<Self, Refusal> {
        match leaf {
            ClaimLeaf::Plain(rule) => {
                Enclose::of_leaf(bound, *rule, &Default::default()).map(Self::Enclose)
            }
            ClaimLeaf::Bracketed { rule, least } => {
                Enclose::of_leaf(bound, *rule, least).map(Self::Enclose)
            }
            ClaimLeaf::End { axis, at, .. } => {
                let rule = EndRule::new(bound.statement, *axis, &bound.statement.point(at)?);
                let fault = || Refusal::Invalid("an `end` needs an axis and a constant".into());
                rule.map(Self::End).ok_or_else(fault)
            }
        }
    }
}

impl Statement {
    /// Reads the point of an `end`.
    fn point(&self, text: &str) -> crate::kernel::Result<Expr> {
        let is_declared = |name: &str| self.scene.variables.iter().any(|one| one.name() == name);
        let point = Grammar::read_among(Names::of_variables(&is_declared), text, Grammar::sum)?;
        let undeclared = point.variables().into_iter().find(|x| !is_declared(x));
        undeclared.map_or(Ok(point), |name| Err(no_value(&name)))
    }

    /// Whether `leaf` is an `end` whose point may count for the law. A derivative may have no value there.
    pub fn may_hide_kink(&self, leaf: &ClaimLeaf) -> bool {
        let ClaimLeaf::End { axis, at, .. } = leaf else {
            return false;
        };
        let is_void = || {
            let rule = EndRule::new(self, *axis, &self.point(at).ok()?)?;
            Some(
                rule.at_point(&self.cube())?
                    .0
                    .census(Precision::STRICT, 1)
                    .ok()?
                    .is_empty(),
            )
        };
        is_void() != Some(true)
    }
}

impl Rule for Named<'_> {
    type Leaf = ();

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<()> {
        match self {
            Self::Enclose(rule) => rule.trial::<T>(cell, bits, effort),
            Self::End(rule) if rule.holds(cell, limits::GERM_TERMS) => Trial::Holds(()),
            Self::End(_) => Trial::Fails,
        }
    }
}

/// Finds a leaf: `enclose` or `bound` if it can, and else an `end` at one of a few likely points.
pub struct Record<'a> {
    bound: &'a Bound<'a>,
    /// Germs are tried on a box that is still open after so many halvings along an axis.
    patience: u32,
    /// Each with the terms that it needs very near its point, if it is of use there.
    ends: Vec<(EndRule<'a>, OnceLock<Option<usize>>)>,
}

impl<'a> Record<'a> {
    pub fn new(bound: &'a Bound<'a>, patience: u32) -> Self {
        let statement = bound.statement;
        let mut points = BTreeSet::from([0.into()]);
        statement
            .claim
            .sides()
            .into_iter()
            .for_each(|side| add_constants(statement, side, &mut points));
        let thresholds = statement.scene.thresholds.iter().map(|one| &one.name);
        let mut ends = Vec::new();
        for (axis, (_, from, to)) in statement.scene.ranges().enumerate() {
            let own = Vec::from_iter([from].into_iter().chain(to).chain(thresholds.clone()));
            let others = points.iter().filter(|at| !own.contains(at)).take(CONSTANTS);
            let rules = own
                .iter()
                .copied()
                .chain(others)
                .filter_map(|at| EndRule::new(statement, axis, at));
            ends.extend(rules.map(|rule| (rule, OnceLock::new())));
        }
        Self {
            bound,
            patience,
            ends,
        }
    }

    fn end_leaf(&self, cell: &Cell, reaches: &dyn Fn(&EndRule) -> bool) -> Option<ClaimLeaf> {
        let is_narrow = |axis: usize| {
            let [lo, hi] = &cell.sides[axis];
            (hi.clone() - lo) << self.patience <= 1
        };
        let mut near = self.ends.iter().filter(|(rule, terms)| {
            terms.get() != Some(&None) && is_narrow(rule.axis) && reaches(rule)
        });
        let (rule, _) = near.find(|(rule, terms)| {
            let terms = terms.get_or_init(|| self.terms_for(rule));
            // A wide box needs more terms than the farthest stretch does.
            let most = |terms: usize| {
                if self.patience == 0 {
                    limits::GERM_TERMS
                } else {
                    terms.max(4)
                }
            };
            terms.is_some_and(|terms| rule.holds(cell, most(terms)))
        })?;
        Some(ClaimLeaf::End {
            rule: EndName::End,
            axis: rule.axis,
            at: rule.at.to_string(),
        })
    }

    /// `None` if boxes will do at the rule's point, or germs will not.
    fn terms_for(&self, rule: &EndRule) -> Option<usize> {
        let statement = self.bound.statement;
        let (pinned, face) = rule.at_point(&statement.cube())?;
        let is_regular = |sides: &[&Expr]| {
            let (function, face) = (
                Function::on_cube(&pinned, sides[0].clone() - sides[1].clone()),
                Patch::new(face.clone()),
            );
            let survey = Precision::STRICT.with_effort(|effort| {
                function.survey::<Big>(&face, (&[], 0), MPFR_BITS, [effort; 2])
            });
            survey.is_ok_and(|survey| {
                survey.counts
                    && (survey.signs().is_strict() || !face.is_point() && survey.constant.is_none())
            })
        };
        if pinned.claim.sides().chunks(2).all(is_regular) {
            return None;
        }
        let mut fates = rule
            .sides
            .iter()
            .map(|side| statement.fate(&side.farthest()));
        fates.try_fold(2, |most, fate| {
            fate.filter(|fate| fate.0 == Fate::Holds)
                .map(|fate| fate.1.max(most))
        })
    }
}

/// Collects the largest parts of `expr` that could be the point of an `end`.
fn add_constants(statement: &Statement, expr: &Expr, points: &mut BTreeSet<Expr>) {
    match statement.may_approach(expr) {
        true => points.extend([expr.folded(), (-expr.clone()).folded()]),
        false => expr
            .children()
            .for_each(|child| add_constants(statement, child, points)),
    }
}

impl Rule for Record<'_> {
    type Leaf = ClaimLeaf;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<ClaimLeaf> {
        match Enclose::leaf::<T>(self.bound, cell, bits, effort) {
            open @ (Trial::Split(_) | Trial::Blurred(_)) => {
                // Which rules are asked depends on other threads, so the box must not pay for them.
                let reaches = |rule: &EndRule| {
                    let budget = &Budget::new(ROOT_BOXES);
                    rule.reaches::<T>(cell, bits, Effort { budget, ..effort })
                };
                self.end_leaf(cell, &reaches).map_or(open, Trial::Holds)
            }
            decided => decided,
        }
    }
}
