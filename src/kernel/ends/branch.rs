//! Roots that are smooth up to a finite end, or that leave it as a square root: Lemma 25.

use super::root::{GermRoot, iterated, variable};
use super::stretch::{Approach, Stretch};
use crate::kernel::arith::{Big, Enclosure, Jet, Real, Signed};
use crate::kernel::expr::{Expr, Symbol, plain};
use crate::kernel::game::{Equation, GameFamily, GameKey, Kind, Phase, ProvedTransition};
use crate::kernel::germ::{Constant, Germ, Limit};
use crate::kernel::quantity::Scene;
use crate::kernel::roots::{Root, implicit};
use crate::kernel::{Budget, Effort, MPFR_BITS, Play};

/// Boxes for an interval that holds ℓ on the stretch. It need not be tight.
const LEAST_BOXES: u64 = 200;
/// The parts of that interval on which a square root is checked.
const FOLD_PARTS: i32 = 12;

/// The law as a family in the variable of a stretch with a finite end.
pub struct RootBranch<'a> {
    scene: &'a Scene,
    approach: Approach,
    family: GameFamily,
    /// t₀ with some valid laws beside it, and the closed stretch.
    near: Big,
    whole: Big,
    /// t - t₀.
    offset: Germ,
}

impl<'a> RootBranch<'a> {
    /// A law that does not depend on the variable has constant roots, also at an infinite end.
    pub fn new(
        scene: &'a Scene,
        stretch: &Stretch,
        z: &Germ,
        point: Option<Constant>,
    ) -> Option<Self> {
        let (approach, bits) = (stretch.approach.clone(), z.bits());
        let family = GameFamily {
            law: scene.fixed_law.with_values(&scene.variables),
            parameter: approach.variable.clone(),
            k: 1,
            play: Play::Normal,
        };
        let point = match &Vec::from_iter(family.law.variables())[..] {
            [] => point.unwrap_or(0.into()),
            [only] if *only == family.parameter => point?,
            _ => return None,
        };
        let point = point.enclose(bits);
        let direction = point.int(approach.direction());
        let reaching = |z: &Big| point.hull(&point.add(&direction.div(z)));
        Some(Self {
            near: match family.is_valid(&point) {
                true => point.clone(),
                false => reaching(&point.int(2).powi(bits.into())),
            },
            whole: Big::from_big(&reaching(&stretch.start.lower()), MPFR_BITS),
            offset: z.int(approach.direction()).div(z),
            scene,
            approach,
            family,
        })
    }

    fn family(&self, (play, k): GameKey) -> GameFamily {
        GameFamily {
            k,
            play,
            ..self.family.clone()
        }
    }

    /// The game's transition, if t₀ is its threshold and the stretch lies in the range of its proof.
    pub fn transition(&self, game: GameKey) -> Option<&'a ProvedTransition> {
        let mut all = self.scene.thresholds.iter();
        let threshold = all.find(|one| one.transition.family.game() == game)?;
        let family = &threshold.transition.family;
        (self
            .scene
            .names_threshold(self.approach.point.as_ref()?, family)
            && family.parameter == self.family.parameter
            && threshold.span.holds(&self.whole))
        .then_some(&threshold.transition)
    }

    pub fn centre(&self, game: GameKey) -> Option<Germ> {
        let ranges = [&self.near, &self.whole]
            .map(|t| strictly(|effort| self.family(game).at(t).centre(effort)));
        self.taylor(Equation::Centre, game, &ranges)
    }

    /// The pivot rate at the centre, where its slack is smooth.
    pub fn pivot(&self, game: GameKey) -> Option<Germ> {
        let series = |t: &Big| {
            let t = variable(t, self.offset.most_terms());
            let game = self.family(game).at(&t);
            let centre = strictly(|effort| game.base().centre(effort));
            let centre = game.centre_jet(&centre, t.shape());
            game.pivot_at_centre(&centre, t.shape(), &|renewal, _| renewal.rate())
        };
        let jets = [&self.near, &self.whole].map(series);
        self.germ_of(Symbol::Pivot(game.0), game.1, jets)
    }

    /// ℓ where there are draws, and `Some(None)` where there are none. `centre` gives the germ of c.
    pub fn least(&self, game: GameKey, centre: impl Fn() -> Germ) -> Option<Option<GermRoot>> {
        let family = self.family(game);
        let least = |t: &Big| strictly(|effort| family.at(t).least(effort));
        let smooth = |ranges| {
            Some(GermRoot::of(
                Equation::Deflated,
                self.taylor(Equation::Deflated, game, &ranges)?,
            ))
        };
        let Some(transition) = self.transition(game) else {
            let whole = least(&self.whole);
            return match whole.phase {
                Phase::NoDraws => Some(None),
                Phase::Draws => smooth([least(&self.near).loss, whole.loss]).map(Some),
                Phase::Unknown => None,
            };
        };
        if transition.draws != self.approach.side {
            return Some(None);
        }
        let bits = self.near.bits();
        let start = match (transition.kind, centre().limit()) {
            (Kind::Jump, _) => {
                let name = self.name(Symbol::Lose(game.0), game.1, 0);
                Constant::new(Big::from_big(&transition.point(bits)[0], bits), Some(name))
            }
            (Kind::Continuous, Some(Limit::Finite(centre))) => centre,
            _ => return None,
        };
        let (x, anywhere) = (start.enclose(bits), least(&self.whole).loss);
        if transition.kind == Kind::Jump || game.1 == 1 {
            let ranges = [x.clone(), anywhere.lower().hull(&start.enclose(MPFR_BITS))];
            let germ = Germ::of(start, bits).sub(&self.fold(&family, &ranges)?);
            let root = GermRoot::of(Equation::Deflated, germ);
            return Some(Some(GermRoot {
                is_fold: true,
                ..root
            }));
        }
        let ranges = [x, anywhere.hull(&start.enclose(MPFR_BITS))];
        let mut root = smooth(ranges)?;
        root.germ = root.germ.with_limit(start);
        Some(Some(root))
    }

    /// A symbol for a Taylor coefficient of a root. If t₀ has no valid law, each side has its own.
    fn name(&self, symbol: Symbol, k: usize, order: usize) -> Expr {
        let side = (!self.family.is_valid(&self.near)).then_some(self.approach.side);
        Expr::variable(&format!("#{} {order} {side:?}", plain(symbol, k)))
    }

    /// Part 1 of the lemma, for a root that lies in the two `ranges` next to t₀ and on the stretch.
    fn taylor(&self, equation: Equation, game: GameKey, ranges: &[Big; 2]) -> Option<Germ> {
        let (family, order) = (self.family(game), self.offset.most_terms());
        let series = |x: &Big, t: &Big| {
            let slope = equation
                .residual(&family.at(t).jet(), &variable(x, 1))
                .coefficient(1);
            let (range, t) = (x.clone(), variable(t, order));
            let game = family.at(&t);
            implicit(&Root { range, slope }, t.shape(), |x| {
                equation.residual(&game, x)
            })
        };
        let symbol = match equation {
            Equation::Centre => Symbol::Centre(game.0),
            _ => Symbol::Lose(game.0),
        };
        let jets = [
            series(&ranges[0], &self.near),
            series(&ranges[1], &self.whole),
        ];
        self.germ_of(symbol, game.1, jets)
    }

    /// Taylor's theorem, for a quantity with these series next to t₀ and on the stretch.
    fn germ_of(
        &self,
        symbol: Symbol,
        k: usize,
        [at_end, on_stretch]: [Jet<Big>; 2],
    ) -> Option<Germ> {
        let order = self.offset.most_terms();
        let coefficient = |n| Constant::new(at_end.coefficient(n), Some(self.name(symbol, k, n)));
        let germ = polynomial(
            (0..order).map(coefficient),
            &on_stretch.coefficient(order),
            &self.offset,
        );
        germ.is_known().then_some(germ)
    }

    /// x₀ - ℓ by part 3 of the lemma. The `ranges` are x₀, and an interval from a lower bound on ℓ to there.
    fn fold(&self, family: &GameFamily, ranges: &[Big; 2]) -> Option<Germ> {
        let (order, direction) = (self.offset.most_terms() + 2, self.approach.direction());
        let slope = |x: &Big, t: &Big| {
            let q = family
                .at(&variable(t, 1))
                .deflated(&Jet::constant(x.clone()));
            q.coefficient(1)
        };
        // The interval is as wide as √|t - t₀|, so enclosures on its parts reach much further.
        let (start, width) = (ranges[1].lower(), ranges[1].upper().sub(&ranges[1].lower()));
        let point = |i: i32| start.add(&width.mul(&start.int(i)).div(&start.int(FOLD_PARTS)));
        let parts = Vec::from_iter((0..FOLD_PARTS).map(|i| point(i).hull(&point(i + 1))));
        let is_fold = |x: &Big| {
            let q = family.at(&self.whole).jet().deflated(&variable(x, 2));
            q.coefficient(2).is_positive()
                && slope(x, &self.whole).mul(&x.int(direction)).is_negative()
        };
        if !parts.iter().all(is_fold) {
            return None;
        }
        // τ as a series in y = x₀ - x.
        let series = |x: &Big, t: &Big| {
            let (root, x) = (
                Root {
                    range: t.clone(),
                    slope: slope(x, t),
                },
                variable(&x.neg(), order).neg(),
            );
            implicit(&root, x.shape(), |t| family.at(t).deflated(&x))
        };
        let at_end = series(&ranges[0], &self.near);
        let on_stretch = Vec::from_iter(parts.iter().map(|x| series(x, &self.whole)));
        let root = |order: usize, y: &Germ| {
            let coefficients = (2..order).map(|n| Constant::new(at_end.coefficient(n), None));
            let last = (on_stretch.iter()).fold(at_end.coefficient(order), |all, one| {
                all.hull(&one.coefficient(order))
            });
            self.offset.div(&polynomial(coefficients, &last, y)).sqrt()
        };
        let germ = iterated(root(2, &self.offset), |y| root(order, y));
        germ.is_known().then_some(germ)
    }
}

/// Runs `f` on MPFR alone.
fn strictly<U>(f: impl FnOnce(Effort) -> U) -> U {
    f(Effort::new(&Budget::new(LEAST_BOXES), false))
}

/// Taylor's polynomial in `h`, whose `last` coefficient is only enclosed.
fn polynomial(
    coefficients: impl DoubleEndedIterator<Item = Constant>,
    last: &Big,
    h: &Germ,
) -> Germ {
    coefficients.rfold(h.within(last), |sum, c| {
        sum.mul(h).add(&Germ::of(c, h.bits()))
    })
}
