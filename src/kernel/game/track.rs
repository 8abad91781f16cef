//! ℓ on a whole range of the parameter, from which it takes one step of Newton's method at a point.

use super::Game;
use super::convex::is_convex;
use super::equation::Equation;
use super::family::GameFamily;
use super::least::{Located, win_and_draw};
use super::triangle::Chain;
use crate::kernel::arith::{Double, Dual, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::law::Probability;
use crate::kernel::roots::Root;
use crate::kernel::{Budget, Effort, ROOT_BOXES};

/// Boxes for the search for ℓ on a range. Where that takes more, it seldom succeeds.
const RANGE_BOXES: u64 = 16;
/// The series that guesses ℓ ends at a term below 2^-this.
const GUESS_BITS: f64 = 40.0;
/// If its terms gain fewer bits for each order, it is too dear.
const BITS_TO_AN_ORDER: f64 = 4.5;
/// The most steps of Newton's method on one tier, and the bits at which double-doubles hand over.
const STEPS: usize = 4;
const DOUBLE_GOAL: f64 = 84.0;
/// The slope may be this many times flatter than in the middle of the range.
const FLATTER: f64 = 8.0;

/// A range of t on which the law is valid, and on which ℓ can be told from the other fixed points.
pub struct Track {
    family: GameFamily,
    range: Fast,
    /// Holds ℓ. Unless H `is_convex` on it, it holds no other root of the equation in the domain.
    region: Fast,
    is_convex: bool,
    /// That of ℓ in the middle of the range.
    equation: Equation,
    guess: Guess,
}

/// What the middle of a range suggests for the rest. It only steers.
struct Guess {
    /// The Taylor series of log ℓ.
    series: Vec<f64>,
    /// About the most that x can be from ℓ, for each unit of its residual.
    reach: Fast,
}

impl Guess {
    /// From the `root` of `equation` in the middle of `range`.
    fn new(
        family: &GameFamily,
        range: Fast,
        equation: Equation,
        root: &Root<Fast>,
    ) -> Option<Self> {
        let mut log = Jet::constant(root.range.ln());
        let slope = root.slope.mul(&root.range);
        // As in `implicit`, but the jets grow with the order, which halves the work.
        for order in 1.. {
            let shape = Shape::scalar().extend(1, order);
            let game = family.at(&Jet::constant(range.mid()).perturbed(shape, 0));
            log = log.padded(shape);
            let rest = equation.residual(&game, &log.exp()).coefficient(order);
            let term = rest.div(&slope).neg().mid();
            log.set_coefficient(order, term);
            let bits = order as f64 * (1.0 - range.log_width()) - term.log_magnitude();
            match () {
                _ if bits > GUESS_BITS => break,
                _ if order == 1 || bits > BITS_TO_AN_ORDER * order as f64 => {}
                _ => return None,
            }
        }
        let series = (0..log.shape().len()).map(|n| log.coefficient(n).estimate());
        Some(Self {
            series: series.collect(),
            reach: Fast::point(FLATTER).div(&root.slope),
        })
    }

    /// ℓ at this `offset` from the middle.
    fn at(&self, offset: f64) -> Double {
        let log = self.series.iter().rfold(0.0, |sum, c| sum * offset + c);
        Fast::point(log.exp()).convert(53)
    }
}

impl Track {
    /// It may take so many `boxes` to prove that H is convex.
    pub fn new(family: &GameFamily, range: Fast, boxes: u64) -> Option<Self> {
        let locate = |t: Fast, boxes| {
            family
                .at(&t)
                .locate_least(Effort::new(&Budget::new(boxes), true))
        };
        let Located::Simple(equation, root) = family
            .is_valid(&range)
            .then(|| locate(range.mid(), ROOT_BOXES))?
        else {
            return None;
        };
        let guess = Guess::new(family, range, equation, &root)?;
        let (region, is_convex) = match locate(range, RANGE_BOXES) {
            Located::Simple(_, root) => (root.range, false),
            Located::Within(_, region) => {
                is_convex(family, [range, region], boxes).then_some((region, true))?
            }
        };
        Some(Self {
            family: family.clone(),
            range,
            region,
            is_convex,
            equation,
            guess,
        })
    }

    /// The chances of a loss, a win and a draw at `t`, where ℓ gets about `goal` correct bits.
    /// `None` unless `t` is proved to lie in the range, and ℓ to solve the equation of its middle.
    pub fn outcomes<T: Enclosure>(&self, t: &T, goal: f64) -> Option<[T; 3]> {
        let rough_t = Some(t.convert::<Fast>(53)).filter(|t| t.is_inside(&self.range))?;
        let game = self.family.at(&t.convert::<Double>(53));
        let guess = self.guess.at(rough_t.estimate() - self.range.estimate());
        let first_goal = if T::MULTIPRECISION { DOUBLE_GOAL } else { goal };
        let (loss, rest) = self.newton::<Double, Fast>(&game, guess, first_goal)?;
        let own = |x: Double| x.convert(t.bits());
        let (loss, rest) = match T::MULTIPRECISION {
            true => self.newton::<T, Double>(&self.family.at(t), own(loss), goal)?,
            false => (
                own(loss),
                Probability {
                    p: own(rest.p),
                    q: own(rest.q),
                },
            ),
        };
        let (win, draw) = win_and_draw(&loss, rest, self.equation.phase());
        Some([loss, win, draw])
    }

    /// ℓ and F(ℓ) - s, by interval Newton from a guess. The slopes are on the cheaper tier `S`.
    fn newton<T: Enclosure, S: Enclosure>(
        &self,
        game: &Game<T>,
        mut loss: T,
        goal: f64,
    ) -> Option<(T, Probability<T>)> {
        let (bits, dual) = (game.bits(), game.convert::<S>(53).dual());
        for steps_left in (0..STEPS).rev() {
            let chain = game.chain(&loss.mid());
            let residual = self.equation.residual_on(game, &chain).convert::<S>(53);
            let way = residual
                .convert::<Fast>(53)
                .mul(&self.guess.reach)
                .symmetric();
            let near = chain.x.convert::<S>(53).add(&way.convert(53));
            let across = dual.chain(&Dual::variable(&near));
            let slope = self.equation.residual_on(&dual, &across).slope;
            let offset = residual.div(&slope);
            let has_root = offset.convert::<Fast>(53).is_inside(&way);
            if !has_root || !self.is_least(&dual, &across, &slope) {
                return None;
            }
            loss = chain.x.sub(&offset.convert(bits));
            if steps_left == 0 || loss.accuracy() > goal {
                let rise = across.last.value.p.slope.mul(&offset).convert(bits);
                return Some((loss, game.shifted_down(&chain.last).minus(&rise)));
            }
        }
        None
    }

    /// Whether a root of the equation is ℓ, given the chain and the equation's `slope` around it (Lemma 38).
    fn is_least<S: Enclosure>(
        &self,
        game: &Game<Dual<S>>,
        chain: &Chain<Dual<S>>,
        slope: &S,
    ) -> bool {
        let attracts = || match self.equation {
            Equation::Centre => game.deflated_at_centre(chain).value.is_positive(),
            _ => slope.is_negative() && game.epsilon(chain).value.is_positive(),
        };
        let is_in_region = chain.x.value.convert::<Fast>(53).is_inside(&self.region);
        is_in_region && chain.is_inside() && (!self.is_convex || attracts())
    }
}
