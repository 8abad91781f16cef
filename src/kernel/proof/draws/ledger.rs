//! Checks the segments of a `draws` proof, whether a search or a certificate hands them in.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use rug::Rational;

use super::frame::Frame;
use super::region::{Centres, Region};
use super::segment::{Bracketed, Simple};
use crate::kernel::arith::Big;
use crate::kernel::game::{GameFamily, Kind, LocalTransition, ProvedTransition, Side, Span};
use crate::kernel::proof::checker::{Checker, Trial};
use crate::kernel::proof::cover::holds;
use crate::kernel::proof::format::{Cover, EndCondition, Exact, Leaf, Segment, SegmentRule};
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::{Cell, Precision, work};

/// The segments that are proved so far for one family of games.
///
/// A search tries the parts of a rule one by one, and then enters the whole segment. What the ledger
/// has itself established on the way, it does not check again.
pub struct Ledger<'a> {
    pub(super) family: &'a GameFamily,
    checker: &'a Checker,
    centres: Centres,
    known: RefCell<Vec<Fact>>,
    pub(super) entries: Vec<Entry>,
}

#[derive(PartialEq)]
enum Fact {
    Simple(Simple, Cell),
    Cover(Region, Cover<Leaf>),
    Corner(Side, [Rational; 2]),
    Touch(Side, [Rational; 2], Rational),
}

/// A segment that is proved.
pub(super) struct Entry {
    pub span: Span,
    /// Whether there are draws at its lower end.
    pub starts_with_draws: bool,
    pub transition: Option<Arc<ProvedTransition>>,
    pub segment: Segment,
}

impl<'a> Ledger<'a> {
    pub fn new(family: &'a GameFamily, checker: &'a Checker) -> Self {
        let (centres, known, entries) = Default::default();
        Self {
            family,
            checker,
            centres,
            known,
            entries,
        }
    }

    /// One trial of a simple rule on a range of t.
    pub fn trial(&self, rule: Simple, cell: &Cell) -> Trial<()> {
        let trial = self.checker.trial(&(self.family.games(), &rule), cell);
        if matches!(trial, Trial::Holds(())) {
            self.known
                .borrow_mut()
                .push(Fact::Simple(rule, cell.clone()));
        }
        trial
    }

    /// A cover of `region`, unless its leaves fail or need more than about `limit` trials.
    pub fn cover(&self, region: Region, limit: usize) -> Option<Cover<Leaf>> {
        let rule = region.rule(self.family.games(), &self.centres);
        let cover = self
            .checker
            .cover(&rule, &region.cell, limit, |_| true)
            .ok()?;
        self.known
            .borrow_mut()
            .push(Fact::Cover(region, cover.clone()));
        Some(cover)
    }

    pub fn check_corner(&self, transition: &Bracketed) -> Result<(), Refusal> {
        let fact = Fact::Corner(transition.draws, transition.bracket.clone());
        self.once(fact, |precision| {
            transition.check_corner(self.family, precision)
        })
    }

    pub fn check_touch(&self, transition: &Bracketed, touch: &Rational) -> Result<(), Refusal> {
        let fact = Fact::Touch(transition.draws, transition.bracket.clone(), touch.clone());
        self.once(fact, |precision| {
            transition.check_touch(touch, self.family, precision)
        })
    }

    fn once(
        &self,
        fact: Fact,
        check: impl FnOnce(Precision) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        if !self.known.borrow().contains(&fact) {
            check(self.checker.precision)?;
            self.known.borrow_mut().push(fact);
        }
        Ok(())
    }

    fn confirm(&self, name: &str, region: Region, cover: &Cover<Leaf>) -> Result<(), Refusal> {
        let fact = Fact::Cover(region.clone(), cover.clone());
        self.once(fact, |precision| {
            region.confirm(self.family.games(), &self.centres, (precision, cover))
        })
        .map_err(|refusal| refusal.within(format!("in `{name}`")))
    }

    /// Checks a segment, and keeps it. A `solution` must be that of its transition.
    pub fn enter(
        &mut self,
        segment: Segment,
        solution: Option<LocalTransition>,
    ) -> Result<(), Refusal> {
        let span = Span {
            from: segment.from.value()?,
            to: segment.to.end()?,
        };
        let checked = self.check(&span, &segment.rule, solution);
        (self.centres, self.known) = Default::default();
        let (starts_with_draws, transition) = checked?;
        self.entries.push(Entry {
            span,
            starts_with_draws,
            transition: transition.map(Arc::new),
            segment,
        });
        Ok(())
    }

    /// Lemmas 4 to 10, and 34. It gives whether there are draws at the start of `span`, and any transition.
    fn check(
        &self,
        span: &Span,
        rule: &SegmentRule,
        solution: Option<LocalTransition>,
    ) -> Result<(bool, Option<ProvedTransition>), Refusal> {
        let (family, from) = (self.family, &span.from);
        Refusal::unless(span.to.as_ref().is_none_or(|to| from < to), "it is empty")?;
        if let SegmentRule::Tail {} = rule {
            let applies = family.in_tail(&Big::around(from, 128));
            return Refusal::unless(applies, "the tail lemma does not apply")
                .map(|()| (true, None));
        }
        if let SegmentRule::End { at, by, multiples } = rule {
            let multiples: Vec<_> = multiples
                .iter()
                .map(Exact::value)
                .collect::<Result<_, _>>()?;
            let holds = family.at_end(span, *at, |game| game.meets(*by, &multiples).then_some(()));
            return Refusal::unless(holds.is_some(), "the germs do not confirm it")
                .map(|()| (*by == EndCondition::Witness, None));
        }
        let is_geometric = matches!(rule, SegmentRule::Geometric {});
        Refusal::unless(
            span.to.is_some() || is_geometric,
            "its rule needs a bounded segment",
        )?;
        let t = [from.clone(), span.to.clone().unwrap_or(from.clone() + 2)];
        let cell = Cell::new([t.clone()]);
        let middle = Big::around(&cell.middle()[0], cell.resolution() + 128);
        Refusal::unless(
            family.is_valid(&middle),
            "the law is not valid in its middle",
        )?;
        let (rule, has_draws, name) = match rule {
            SegmentRule::Finite {} => (Simple::Finite, false, "G'(1) ≤ 1"),
            SegmentRule::Contraction {} => (Simple::Contraction, false, "-F'(H(0)) < 1"),
            SegmentRule::Damped {} => (Simple::Damped, false, "the damped bound on the slopes"),
            SegmentRule::Steep {} => (Simple::Steep, true, "H'(c) > 1"),
            SegmentRule::Witness { x } => (Simple::Witness(x.value()?), true, "the witness"),
            SegmentRule::Geometric {} => {
                return Refusal::unless(family.is_geometric(), "Lemma 28 does not apply")
                    .map(|()| (false, None));
            }
            SegmentRule::Clear { cover } => {
                self.confirm("cover", Region::no_draws([0.into(), 1.into()], t), cover)?;
                return Ok((false, None));
            }
            _ => {
                let transition = self.transition(t, rule, solution)?;
                return Ok((transition.draws == Side::Below, Some(transition)));
            }
        };
        self.once(Fact::Simple(rule.clone(), cell.clone()), |precision| {
            let holds = holds(precision, &(family.games(), &rule), &cell);
            Refusal::unless(holds, &format!("{name} is not confirmed"))
        })?;
        Ok((has_draws, None))
    }

    /// Lemma 11 for the rule `continuous`, and Lemma 12 for the rule `jump`.
    fn transition(
        &self,
        segment: [Rational; 2],
        rule: &SegmentRule,
        solution: Option<LocalTransition>,
    ) -> Result<ProvedTransition, Refusal> {
        let (family, precision) = (self.family, self.checker.precision);
        let bracketed = |draws: &Side, bracket| {
            let bracket = Exact::pair(bracket)?;
            // Only here does the precision follow the certificate's own digits.
            let bits = Cell::new([bracket.clone()]).resolution();
            work::borrow_jets(family.k + family.law.terms(), 2, bits);
            let draws = *draws;
            let t = Bracketed {
                draws,
                segment,
                bracket,
            };
            t.check_segment(family, precision).map(|()| t)
        };
        let (zero, one) = (&Rational::new(), Rational::ONE);
        let (kind, Bracketed { draws, bracket, .. }) = match rule {
            SegmentRule::Continuous {
                draws,
                bracket,
                start,
                beyond,
                edge,
                strip,
                rest,
            } => {
                let (t, start) = (bracketed(draws, bracket)?, &start.value()?);
                Refusal::unless(zero <= start && start < one, "`start` is not in [0, 1)")?;
                self.check_corner(&t)?;
                self.confirm("beyond", t.beyond(), beyond)?;
                self.confirm("edge", t.slope_edge(start), edge)?;
                self.confirm("strip", t.slope_strip(start), strip)?;
                match start.is_zero() {
                    true => Refusal::unless(rest.is_empty(), "`rest` has nothing to cover")?,
                    false => self.confirm("rest", t.no_draws(zero, start), rest)?,
                }
                (Kind::Continuous, t)
            }
            SegmentRule::Jump {
                draws,
                bracket,
                window,
                touch,
                edge,
                strip,
                left,
                right,
            } => {
                let (t, window, touch) = (
                    bracketed(draws, bracket)?,
                    Exact::pair(window)?,
                    touch.value()?,
                );
                let is_ordered =
                    [zero, &window[0], &touch, &window[1], one].is_sorted_by(|a, b| a < b);
                Refusal::unless(is_ordered, "0 < w₀ < w* < w₁ < 1 does not hold")?;
                self.check_touch(&t, &touch)?;
                self.confirm("edge", t.jump_edge(&window), edge)?;
                self.confirm("strip", t.jump_strip(&window), strip)?;
                self.confirm("left", t.no_draws(zero, &window[0]), left)?;
                self.confirm("right", t.no_draws(&window[1], one), right)?;
                // Only the window's convexity makes the solution unique.
                let in_window = |solution: &LocalTransition| {
                    let frame = precision
                        .with_effort(|effort| Frame::at(family.games(), solution.t(), effort));
                    is_within(&frame.position(solution.x()), &window)
                };
                Refusal::unless(
                    solution.iter().all(in_window),
                    "the solution is not in the window",
                )?;
                (Kind::Jump, t)
            }
            _ => return Err(Refusal::Invalid("it has no transition".into())),
        };
        let is_own = |one: &LocalTransition| {
            (&one.family, one.kind(), one.draws()) == (family, kind, draws)
                && is_within(one.t(), &bracket)
        };
        Refusal::unless(
            solution.iter().all(is_own),
            "the solution is not the transition",
        )?;
        Ok(ProvedTransition {
            family: family.clone(),
            kind,
            draws,
            bracket,
            solution,
            refined: Mutex::default(),
        })
    }
}

fn is_within(x: &Big, [from, to]: &[Rational; 2]) -> bool {
    (x.rational_ends()).is_some_and(|(lo, hi)| *from <= lo && hi <= *to)
}
