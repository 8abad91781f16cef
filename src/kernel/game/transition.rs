//! Transitions. A solution of their equations is only local: it may lie where draws already exist.
//! The proof of a segment tells.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rug::Rational;

use super::family::{GameFamily, Span};
use super::least::{Least, Phase};
use crate::kernel::arith::{Big, Dual, Enclosure, Fast, Real};
use crate::kernel::enclose;
use crate::kernel::expr::Expr;
use crate::kernel::roots::{System, SystemRoot};

/// How draws appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A fixed point leaves the centre: F(c) = c + s and H'(c) = 1.
    Continuous,
    /// A pair of fixed points is born left of the centre: H(x) = x and H'(x) = 1.
    Jump,
}

/// The side of a transition that has draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    /// Larger values of the parameter.
    Above,
    /// Smaller values of the parameter.
    Below,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if *self == Self::Jump {
            "jump"
        } else {
            "continuous"
        })
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if *self == Self::Above {
            "above"
        } else {
            "below"
        })
    }
}

/// The equations in (x, t).
impl System for (Kind, &GameFamily) {
    fn residuals<R: Real>(&self, unknowns: &[R]) -> Vec<R> {
        let (x, game) = (&unknowns[0], self.1.at(&unknowns[1]));
        match self.0 {
            Kind::Continuous => {
                let chain = game.chain(x);
                vec![game.epsilon(&chain), game.deflated_at_centre(&chain)]
            }
            Kind::Jump => {
                let h = game.dual().h(&Dual::variable(x));
                vec![h.value.sub(x), h.slope.sub(&x.int(1))]
            }
        }
    }
}

/// A box in (x, t) with exactly one solution of the equations of its kind.
#[derive(Clone, Debug)]
pub struct LocalTransition {
    pub(in crate::kernel) family: GameFamily,
    kind: Kind,
    draws: Side,
    solution: SystemRoot<Big>,
}

impl LocalTransition {
    /// Certifies a solution near (x, t), at which the law is valid and x is where it belongs.
    pub fn near(family: &GameFamily, kind: Kind, x: &Fast, t: &Fast) -> Option<Self> {
        Self::near_on(family, kind, [*x, *t])
            .or_else(|| Self::near_on::<Big>(family, kind, [x.convert(192), t.convert(192)]))
    }

    pub(in crate::kernel) fn near_on<T: Enclosure>(
        family: &GameFamily,
        kind: Kind,
        guess: [T; 2],
    ) -> Option<Self> {
        let solution = SystemRoot::near(&(kind, family), &guess.map(|value| value.mid()))?;
        let (x, t, j) = (
            &solution.unknowns[0],
            &solution.unknowns[1],
            &solution.jacobian,
        );
        let game = family.at(t);
        let placed = match kind {
            Kind::Continuous => game.chain(x).is_inside(),
            Kind::Jump => game.side(x) == Some(std::cmp::Ordering::Less),
        };
        // The determinant is F'(c) - 1 times dQ(c)/dt, or -H'' ∂H/∂t.
        let determinant = j[0][0].mul(&j[1][1]).sub(&j[0][1].mul(&j[1][0]));
        let draws = if determinant.is_positive() {
            Side::Above
        } else {
            Side::Below
        };
        let solution = solution.to_big();
        (placed && determinant.is_nonzero() && family.is_valid(t)).then(|| Self {
            family: family.clone(),
            kind,
            draws,
            solution,
        })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The side on which H'(c) > 1, or on which the new pair exists.
    pub fn draws(&self) -> Side {
        self.draws
    }

    pub fn x(&self) -> &Big {
        &self.solution.unknowns[0]
    }

    pub fn t(&self) -> &Big {
        &self.solution.unknowns[1]
    }

    pub fn refine(&mut self, bits: u32) {
        self.solution.refine(&(self.kind, &self.family), bits);
    }
}

/// The transition of a segment that is proved. It is only ever shared, and so never changed.
#[derive(Debug)]
pub struct ProvedTransition {
    pub family: GameFamily,
    pub kind: Kind,
    pub draws: Side,
    pub bracket: [Rational; 2],
    /// It is proved to be this transition. A claim has none.
    pub solution: Option<LocalTransition>,
    /// Each is refined afresh, so that none depends on which thread asked first.
    pub(in crate::kernel) refined: Mutex<BTreeMap<u32, [Big; 2]>>,
}

/// The transition that `ncrit_k` or `mcrit_k` stands for: the only one on its span.
#[derive(Clone, Debug)]
pub struct Threshold {
    /// The text that stands for it.
    pub name: Expr,
    pub(in crate::kernel) span: Span,
    pub(in crate::kernel) transition: Arc<ProvedTransition>,
}

/// How much a proof may use of a transition's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Digits {
    /// Its bracket alone, as in a claim.
    Bracket,
    All,
}

impl ProvedTransition {
    /// ℓ and the parameter, to about `bits` bits if there is a solution to refine.
    pub fn point(&self, bits: u32) -> [Big; 2] {
        let Some(solution) = &self.solution else {
            return [Big::unknown_at(bits), enclose(&self.bracket, bits)];
        };
        // No lock is held meanwhile, as the work is parallel itself.
        let refined = || self.refined.lock().unwrap_or_else(PoisonError::into_inner);
        let known = refined().get(&bits).cloned();
        known.unwrap_or_else(|| {
            let mut solution = solution.clone();
            solution.refine(bits + 32);
            let point = [solution.x().clone(), solution.t().clone()];
            refined().insert(bits, point.clone());
            point
        })
    }

    /// ℓ at the transition (Lemma 20). H'(ℓ) = 1 there, so the mean duration is infinite.
    pub fn least<T: Enclosure>(&self, bits: u32) -> Least<T> {
        Least {
            loss: self.point(bits + 32)[0].convert(bits),
            phase: if self.kind == Kind::Jump {
                Phase::Draws
            } else {
                Phase::NoDraws
            },
            simple: false,
        }
    }
}

impl Threshold {
    pub fn transition(&self) -> &Arc<ProvedTransition> {
        &self.transition
    }

    pub fn span(&self) -> &Span {
        &self.span
    }

    pub(in crate::kernel) fn with(self, digits: Digits) -> Self {
        if digits == Digits::All {
            return self;
        }
        let transition = Arc::new(ProvedTransition {
            family: self.transition.family.clone(),
            bracket: self.transition.bracket.clone(),
            solution: None,
            refined: Mutex::default(),
            ..*self.transition
        });
        Self { transition, ..self }
    }
}
