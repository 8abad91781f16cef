//! The rule `enclose`: a claim holds on a box because of the signs of its differences there.

use std::collections::BTreeMap;

use rug::Rational;

use super::cell::enclose;
use super::form::Form;
use super::format::{ClaimLeaf, ClaimRule, Exact};
use super::logic::{Knowledge, Signs};
use super::statement::Atom;
use super::{Cell, Rule, Statement, Trial};
use crate::arith::decimal::simplest_between;
use crate::arith::{Big, Enclosure, Jet, Real, Shape};
use crate::expr::{Declaration, Expr, Symbol, Term, as_plain, plain};
use crate::game::{Least, Phase};
use crate::quantity::{Context, Evaluator};
use crate::solve::{Budget, Effort, Taylor};
use crate::{Play, Result};

/// A bracket does not tell a number below 2^-this from 0, as its ends could not be read back.
const TINY_BITS: u32 = 100_000;

/// The rule for one statement. The cell lies in the unit cube of its ranges.
pub struct Enclose<'a> {
    pub statement: &'a Statement,
    /// Brackets that the least fixed points must be shown to lie in.
    pub brackets: BTreeMap<(Play, usize), [Rational; 2]>,
}

/// The same rule for `verify`, which records no leaf.
pub struct Confirm<'a>(pub Enclose<'a>);

type Leasts<T> = BTreeMap<(Play, usize), Least<T>>;

/// An atom's difference as jets, in each way that it can be written.
pub type Measured<T> = Vec<Jet<T>>;

impl Statement {
    pub fn context<'a, T: Enclosure>(&'a self, bits: u32, effort: Effort<'a>) -> Context<'a, T> {
        Context::new(&self.scene, Some(self), bits, effort)
    }

    /// The variables at the point `unit` of the unit cube.
    pub fn evaluator<'a, T: Enclosure>(
        &self,
        context: &'a Context<'a, T>,
        unit: &[Jet<T>],
    ) -> Result<Evaluator<'a, T>> {
        let mut evaluator =
            Evaluator::new(context, unit.first().map_or(Shape::scalar(), Jet::shape));
        let mut unit = unit.iter();
        for variable in &self.variables {
            match variable {
                Declaration::Value(binding) => evaluator.bind(binding)?,
                Declaration::Range { name, from, to } => {
                    let from = evaluator.evaluate(from)?;
                    let value = match (to, unit.next()) {
                        (Some(to), Some(u)) => {
                            let to = evaluator.evaluate(to)?;
                            let blend = u.complement().mul(&from).add(&u.mul(&to));
                            blend.meet(&from.add(&u.mul(&to.sub(&from))))
                        }
                        _ => evaluator.unknown(),
                    };
                    evaluator.set(name, value);
                }
            }
        }
        Ok(evaluator)
    }

    /// The order of Taylor form that pays in this many dimensions.
    pub fn taylor<T: Enclosure>(sides: &[T]) -> Taylor<T> {
        Taylor::new(sides, [0, 3, 2].get(sides.len()).copied().unwrap_or(1))
    }
}

impl Atom {
    /// Nothing, if a side is not proved to have a value.
    pub fn measure<T: Enclosure>(&self, evaluator: &Evaluator<T>) -> Measured<T> {
        let side = |expr| {
            evaluator
                .evaluate(expr)
                .ok()
                .filter(|jet| jet.base().is_known())
        };
        let Some((left, right)) = side(&self.left).zip(side(&self.right)) else {
            return Vec::new();
        };
        let mut ways = vec![left.sub(&right)];
        if !ways[0].base().is_nonzero() {
            ways.extend(
                above_floors(&self.form.without_draws(), evaluator)
                    .ok()
                    .flatten(),
            );
        }
        ways
    }

    /// The signs that it has for every law.
    pub(super) fn evident(&self) -> Signs {
        let (key, negated) = self.form.key();
        key.evident_signs().negated_if(negated)
    }

    /// What Taylor forms show of its sign on a box, and what follows from a face on which it is 0.
    pub(super) fn sharp_signs<T: Enclosure>(
        &self,
        cell: &Cell,
        taylor: &Taylor<T>,
        on_box: &Jet<T>,
        at_middle: &Jet<T>,
    ) -> Signs {
        let touched = |&&(axis, end): &&(usize, usize)| cell.sides[axis][end] == end;
        let start = Signs::of(&taylor.range(on_box, at_middle));
        self.faces
            .iter()
            .filter(touched)
            .fold(start, |signs, &(axis, end)| {
                let slope = Signs::of(&taylor.slope(axis, on_box, at_middle));
                signs & (slope | Signs::ZERO).negated_if(end == 1)
            })
    }
}

/// The form with H(0) + (H(x) - H(0)) for each fixed point x, so that equal H(0) cancel exactly.
/// `None` if it holds no outcome and no centre.
fn above_floors<T: Enclosure>(form: &Form, evaluator: &Evaluator<T>) -> Result<Option<Jet<T>>> {
    let is_root = |symbol| matches!(symbol, Symbol::Lose(_) | Symbol::Win(_) | Symbol::Centre(_));
    if !form
        .pieces()
        .any(|(piece, _)| as_plain(piece).is_some_and(|(symbol, _)| is_root(symbol)))
    {
        return Ok(None);
    }
    let times = |x: &Jet<T>, q: &Rational| x.clone().scaled(&T::from_rational(q, x.base().bits()));
    let mut sum = evaluator.constant(0);
    let mut floors: BTreeMap<Play, (Rational, Jet<T>)> = BTreeMap::new();
    for (piece, coefficient) in form.pieces() {
        let (play, floor) = match as_plain(piece) {
            Some((Symbol::Chi, 0)) => (Play::Normal, evaluator.evaluate(piece)?),
            Some((symbol @ (Symbol::Lose(play) | Symbol::Centre(play)), index @ 1..)) => {
                let [floor, rise] = evaluator.floor_and_rise(
                    &Term {
                        symbol,
                        index,
                        primes: 0,
                    },
                    play,
                )?;
                sum = sum.add(&times(&rise, coefficient));
                (play, floor)
            }
            _ => {
                sum = sum.add(&times(&evaluator.evaluate(piece)?, coefficient));
                continue;
            }
        };
        floors.entry(play).or_insert((Rational::new(), floor)).0 += coefficient;
    }
    Ok(Some(
        floors
            .values()
            .fold(sum, |sum, (q, floor)| sum.add(&times(floor, q))),
    ))
}

/// One evaluation of the statement: on a box, or at a point.
struct Reading<'a, T> {
    knowledge: Knowledge<'a>,
    differences: Vec<Measured<T>>,
    leasts: Leasts<T>,
    law_is_valid: bool,
}

impl Enclose<'_> {
    /// What plain enclosures show. `None` if a variable has no value.
    fn read<'a, T: Enclosure>(
        &'a self,
        unit: &[Jet<T>],
        bits: u32,
        effort: Effort,
    ) -> Option<Reading<'a, T>> {
        let statement = self.statement;
        let context = statement.context(bits, effort).on_box();
        let evaluator = statement.evaluator(&context, unit).ok()?;
        let mut knowledge = Knowledge::new(statement);
        let is_game = |i: usize| statement.games.values().any(|&atom| atom == i);
        let measure = |(i, atom): (usize, &Atom)| {
            if is_game(i) {
                Vec::new()
            } else {
                atom.measure(&evaluator)
            }
        };
        let differences: Vec<_> = statement.atoms.iter().enumerate().map(measure).collect();
        for (atom, ways) in differences.iter().enumerate() {
            let possible = statement.atoms[atom].possible;
            ways.iter()
                .for_each(|way| knowledge.learn(atom, Signs::of(way.base()) & possible));
        }
        for (&(play, k), &atom) in &statement.games {
            match evaluator.phase(k, play).ok()? {
                Phase::NoDraws => knowledge.learn(atom, Signs::ZERO),
                Phase::Draws => knowledge.learn(atom, Signs::POSITIVE),
                Phase::Unknown => {}
            }
        }
        for &(play, k) in self.brackets.keys() {
            evaluator.phase(k, play).ok()?;
        }
        for (covered, (threshold, _)) in knowledge.covered.iter_mut().zip(&statement.thresholds) {
            let t = evaluator.evaluate(&Expr::Variable(threshold.parameter.clone()));
            *covered = t.is_ok_and(|t| threshold.span.holds(t.base()));
        }
        let law_is_valid = evaluator.law_is_valid_if_used();
        Some(Reading {
            knowledge,
            differences,
            leasts: context.leasts(),
            law_is_valid,
        })
    }

    /// Adds what Taylor forms show, and what follows from a face on which an atom vanishes.
    fn sharpen<T: Enclosure>(
        &self,
        cell: &Cell,
        taylor: &Taylor<T>,
        whole: &mut Reading<T>,
        middle: &Reading<T>,
    ) {
        for (i, atom) in self.statement.atoms.iter().enumerate() {
            // Each way of writing the difference is the same function, so any pair will do.
            let at_middle = middle.differences[i]
                .iter()
                .cloned()
                .reduce(|a, b| a.meet(&b));
            let on_box = whole.differences[i]
                .iter()
                .cloned()
                .reduce(|a, b| a.meet(&b));
            if let Some((on_box, at_middle)) = on_box.zip(at_middle) {
                let signs = atom.sharp_signs(cell, taylor, &on_box, &at_middle);
                whole.knowledge.learn(i, signs);
            }
        }
    }

    fn is_bracketed<T: Enclosure>(&self, reading: &Reading<T>, bits: u32) -> bool {
        self.brackets.iter().all(|(game, bracket)| {
            let [lo, hi] = bracket
                .clone()
                .map(|end| enclose::<T>(&[end.clone(), end], bits));
            let within = |loss: &T| loss.sub(&lo).is_nonnegative() && hi.sub(loss).is_nonnegative();
            reading
                .leasts
                .get(game)
                .is_some_and(|least| within(&least.loss))
        })
    }

    fn decide<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<Leasts<T>> {
        let sides = cell.enclose::<T>(bits);
        let taylor = Statement::taylor(&sides);
        let shares: Vec<f64> = sides.iter().map(T::log_width).collect();
        let widest = taylor.steepest_axis(
            &Jet::constant(T::from_rational(&0.into(), bits).unknown()),
            &shares,
        );
        // On a box that is too wide, the search for ℓ gets nowhere. Splitting is the better use of time.
        let boxes = 40 + 8 * cell.depth as u64;
        let budget = &Budget::new(boxes);
        let brief = if sides.is_empty() {
            effort
        } else {
            Effort { budget, ..effort }
        };
        let Some(mut whole) = self.read(&taylor.on_box(), bits, brief) else {
            return Trial::Split(widest);
        };
        let bracketed = self.is_bracketed(&whole, bits);
        if whole.knowledge.truth() == Some(true) && whole.law_is_valid && bracketed {
            return Trial::Holds(whole.leasts);
        }
        let middle = match sides.is_empty() {
            true => None,
            false => self.read(&taylor.at_middle(), bits, effort),
        };
        effort
            .budget
            .spend((boxes - budget.remaining()) as usize, bits);
        if let Some(middle) = &middle {
            self.sharpen(cell, &taylor, &mut whole, middle);
        }
        let middle = middle.as_ref().unwrap_or(&whole);
        if whole.knowledge.truth() == Some(true) && middle.law_is_valid && bracketed {
            return Trial::Holds(whole.leasts);
        }
        let open = |i: &usize| !whole.knowledge.signs_of(*i).is_single();
        let guide = (0..self.statement.comparisons)
            .filter(open)
            .find_map(|i| whole.differences[i].last());
        let axis = guide.map_or(widest, |guide| taylor.steepest_axis(guide, &shares));
        match middle.knowledge.truth().filter(|_| middle.law_is_valid) {
            Some(true) if self.is_bracketed(middle, bits) => Trial::Split(axis),
            Some(_) => Trial::Fails,
            None => Trial::Blurred(axis),
        }
    }
}

impl Rule for Enclose<'_> {
    type Leaf = ClaimLeaf;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<ClaimLeaf> {
        self.decide::<T>(cell, bits, effort)
            .map(|leasts| leaf(&leasts))
    }
}

impl Rule for Confirm<'_> {
    type Leaf = ();

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<()> {
        self.0.decide::<T>(cell, bits, effort).map(drop)
    }
}

/// Exact bounds on a probability, which are short however small it is.
fn short_ends(x: &Big) -> Option<(Rational, Rational)> {
    let is_tiny = |end: &Big| end.log_magnitude() < -f64::from(TINY_BITS);
    match () {
        _ if is_tiny(x) => Some((Rational::new(), Rational::from(2) >> TINY_BITS)),
        _ if is_tiny(&x.lower()) => x.hull(&x.int(0)).rational_ends(),
        _ => x.rational_ends(),
    }
}

/// The leaf, with brackets that leave room for another checker's wider enclosures.
fn leaf<T: Enclosure>(leasts: &Leasts<T>) -> ClaimLeaf {
    let bracket = |(&(play, k), least): (&(Play, usize), &Least<T>)| {
        let (lo, hi) = short_ends(&least.loss.to_big())?;
        let room: Rational = (hi.clone() - &lo) / 2 + hi.clone() / 1_000_000_000;
        let outer = |end: Rational, sign: i32| {
            let mut ends = [
                end.clone() + room.clone() * sign,
                end + room.clone() * (2 * sign),
            ];
            ends.sort();
            Exact::from(&simplest_between(&ends[0], &ends[1]))
        };
        Some((
            plain(Symbol::Lose(play), k).to_string(),
            [outer(lo, -1), outer(hi, 1)],
        ))
    };
    let (rule, least) = (
        ClaimRule::Enclose,
        leasts
            .iter()
            .filter_map(bracket)
            .collect::<BTreeMap<_, _>>(),
    );
    if least.is_empty() {
        ClaimLeaf::Plain(rule)
    } else {
        ClaimLeaf::Bracketed { rule, least }
    }
}
