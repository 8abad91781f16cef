//! What germs show of a claim on a stretch of an end.

use super::atom::Atom;
use super::knowledge::Knowledge;
use super::requirement::{Owner, Requirement, Test};
use super::signs::Signs;
use super::statement::Statement;
use crate::kernel::arith::{Big, Real, Signed};
use crate::kernel::ends::{Expansion, Stretch};
use crate::kernel::expr::{Expr, Symbol, Term, resolved};
use crate::kernel::game::{Phase, Span};
use crate::kernel::germ::{Germ, Limit};
use crate::kernel::quantity::{Edge, Evaluator};
use crate::kernel::{Play, Precision};

/// From this Poisson mean on, Lemma 27 gives convexity.
const CONVEX_MEAN: i32 = 55;

/// What becomes of a claim on a whole stretch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// Every point counts, and the claim is true there, or false there.
    Holds,
    Fails,
    /// No point counts.
    Void,
}

/// A statement with its germs.
pub struct Asymptotics<'a, 'b> {
    statement: &'a Statement,
    requirements: &'a [Requirement],
    pub expansion: &'a Expansion<'b>,
}

impl Statement {
    /// What `look` makes of the germs on `stretch`, with as few terms as will do.
    pub fn on_stretch<U>(
        &self,
        stretch: &Stretch,
        look: impl Fn(&Asymptotics) -> Option<U>,
    ) -> Option<U> {
        let mut requirements = self.requirements();
        requirements.retain(|one| one.owner != Owner::Range && !self.is_met_by_form(&one.test));
        let look = |expansion: &Expansion| {
            look(&Asymptotics {
                statement: self,
                requirements: &requirements,
                expansion,
            })
        };
        stretch.expand(&self.scene, look)
    }

    /// The claim's fate on `stretch`, and the number of terms that showed it.
    pub fn fate(&self, stretch: &Stretch) -> Option<(Fate, usize)> {
        self.on_stretch(stretch, |germs| {
            Some((germs.fate()?, germs.expansion.terms()))
        })
    }

    /// The limit of the claim's first side, if every point of `stretch` counts. `Some(None)` if none does.
    pub fn limit(&self, stretch: &Stretch) -> Option<Option<Limit>> {
        self.on_stretch(stretch, |germs| match germs.counts()? {
            true => germs.value(self.claim.sides()[0])?.limit().map(Some),
            false => Some(None),
        })
    }

    /// Whether an argument is in its domain whatever the variables are, as in `H_2(c_2)`.
    pub(super) fn is_met_by_form(&self, test: &Test) -> bool {
        let holds = |anywhere: Evaluator<Big>| match test {
            Test::Within(x, edge) => anywhere.is_within(x, *edge),
            Test::Defined(term) => anywhere.is_in_domain(term, &self.scene.variables),
            Test::Sign(..) | Test::Base(..) | Test::Exponent(..) | Test::Law => false,
        };
        Precision::STRICT
            .with_effort(|effort| self.chart().evaluator(&[], 256, effort).is_ok_and(holds))
    }
}

impl Asymptotics<'_, '_> {
    /// A germ of `expr` that is known. If rewriting makes `expr` a constant, it is that.
    pub fn value(&self, expr: &Expr) -> Option<Germ> {
        let (scene, germ) = (
            &self.statement.scene,
            self.expansion.germ(expr).ok().filter(Germ::is_known)?,
        );
        let rewritten = || {
            let games = self.statement.games.keys();
            let without_draws = games.filter(|&&game| self.expansion.phase(game) == Phase::NoDraws);
            let expr = without_draws.fold(expr.clone(), |expr, &game| expr.without_draws(game));
            scene.constant(&expr, &resolved(&scene.variables))
        };
        let may_vanish = !germ.is_zero() && !germ.is_nonzero();
        let constant = may_vanish.then(rewritten).flatten();
        Some(constant.map_or(germ.clone(), |q| Germ::from_rational(&q, germ.bits())))
    }

    fn signs(&self, left: &Expr, right: &Expr) -> Option<Signs> {
        Some(Signs::of(
            &self.value(&(left.clone() - right.clone()))?.relative(),
        ))
    }

    /// Whether a requirement is met on the whole stretch, or fails on all of it.
    fn meets(&self, test: &Test) -> Option<bool> {
        let Some((left, right, wanted)) = test.difference() else {
            return (*test == Test::Law && self.expansion.law_is_valid()).then_some(true);
        };
        let is_met = self.signs(&left, &right)?.decide_within(wanted)?;
        // A power may have a value for another reason.
        (is_met || !matches!(test, Test::Base(..) | Test::Exponent(..))).then_some(is_met)
    }

    /// The same for all the requirements of some owners.
    fn all_met(&self, is_own: impl Fn(Owner) -> bool) -> Option<bool> {
        let own = self.requirements.iter().filter(|one| is_own(one.owner));
        let states = Vec::from_iter(own.map(|one| self.meets(&one.test)));
        match states.contains(&Some(false)) {
            true => Some(false),
            false => (!states.contains(&None)).then_some(true),
        }
    }

    /// Whether the law is valid and the variables have values.
    fn has_scene(&self) -> Option<bool> {
        let mut values = self
            .statement
            .scene
            .variables
            .iter()
            .flat_map(|v| v.expressions());
        let is_met = self.all_met(|owner| !matches!(owner, Owner::Comparison(_)))?;
        (!is_met || values.all(|x| x.is_elementary() || self.value(x).is_some())).then_some(is_met)
    }

    /// Whether the text meets all its requirements, or fails one, on the whole stretch.
    pub fn counts(&self) -> Option<bool> {
        match (
            self.has_scene(),
            self.all_met(|owner| matches!(owner, Owner::Comparison(_))),
        ) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (scene, comparisons) => scene.and(comparisons),
        }
    }

    /// The facts of Lemma 13, with the signs of germs. The dearer ones come later, if they are needed.
    fn fate(&self) -> Option<Fate> {
        let Statement {
            atoms,
            comparisons,
            games,
            ..
        } = self.statement;
        let has_values = Vec::from_iter(
            (0..*comparisons).map(|i| self.all_met(|owner| owner == Owner::Comparison(i))),
        );
        if has_values.iter().all(|&has| has == Some(false)) || !self.has_scene()? {
            return Some(Fate::Void);
        }
        let mut knowledge = Knowledge::new(self.statement);
        for (covered, threshold) in knowledge
            .covered
            .iter_mut()
            .zip(&self.statement.scene.thresholds)
        {
            *covered = self.lies_in(
                &Expr::Variable(threshold.transition.family.parameter.clone()),
                &threshold.span,
            );
        }
        let defined = || (0..*comparisons).filter(|&i| has_values[i] == Some(true));
        for i in defined().filter(|&i| is_explicit(&atoms[i], 0)) {
            knowledge.learn(i, atoms[i].possible);
        }
        let links = (*comparisons..atoms.len()).filter(|i| !games.values().any(|own| own == i));
        let mut order = links.chain(games.values().copied()).chain(defined());
        loop {
            if let Some(truth) = knowledge.truth() {
                return Some(if truth { Fate::Holds } else { Fate::Fails });
            }
            let i = order.next()?;
            let signs = match games.iter().find(|(_, own)| **own == i) {
                Some((&game, _)) => Signs::of_draws(self.expansion.phase(game)),
                None => (self.convexity(&atoms[i]))
                    .or_else(|| self.signs(&atoms[i].left, &atoms[i].right)),
            };
            signs
                .into_iter()
                .for_each(|signs| knowledge.learn(i, signs));
        }
    }

    fn lies_in(&self, t: &Expr, Span { from, to }: &Span) -> bool {
        let is_at_most = |a: &Expr, b: &Expr| {
            self.signs(b, a)
                .is_some_and(|signs| signs.is_within(Signs::NONNEGATIVE))
        };
        is_at_most(&from.clone().into(), t) && to.iter().all(|to| is_at_most(t, &to.clone().into()))
    }

    /// The sign of a multiple of `H_2''(x)`, by Lemma 27.
    fn convexity(&self, atom: &Atom) -> Option<Signs> {
        let curvature = Term {
            symbol: Symbol::H(Play::Normal),
            index: 2,
            primes: 2,
        };
        let [(Expr::Term(term, x), factor)] = &Vec::from_iter(atom.form.pieces())[..] else {
            return None;
        };
        let is_within = |edge| {
            self.statement
                .is_met_by_form(&Test::Within(x[0].clone(), edge))
        };
        let is_large = |mean: &Germ| mean.sub(&mean.int(CONVEX_MEAN)).is_nonnegative();
        (*term == curvature
            && is_explicit(atom, curvature.primes)
            && self.expansion.poisson_mean().is_some_and(is_large)
            && is_within(Edge::Lower)
            && is_within(Edge::Upper(2)))
        .then(|| Signs::of_exact(factor))
    }
}

/// Whether both sides have values wherever they meet their requirements. They have no `diff` and no
/// rounds, and no more `primes` than the law is known to allow.
fn is_explicit(atom: &Atom, primes: usize) -> bool {
    fn holds(expr: &Expr, primes: usize) -> bool {
        let is_plain = match expr {
            Expr::Diff(..) | Expr::Use(..) => false,
            Expr::Term(term, arguments) => match term.symbol {
                Symbol::Lose(_) | Symbol::Win(_) | Symbol::Draw(_) => arguments.is_empty(),
                symbol => term.primes <= primes && !matches!(symbol, Symbol::Duration(_)),
            },
            _ => true,
        };
        is_plain && expr.children().all(|child| holds(child, primes))
    }
    holds(&atom.left, primes) && holds(&atom.right, primes)
}
