//! The quantities that are formulas in G, on any kind of number.

use crate::kernel::arith::{Jet, Real, Shape, Signed};
use crate::kernel::expr::{Definition, Name, Symbol, Term};
use crate::kernel::game::{Game, Triangle};
use crate::kernel::law::{Pgf, Probability};
use crate::kernel::{Error, Play, Result, limits};

/// A law whose parameters are jets within `shape`.
pub struct Formulas<'a, T> {
    pub law: &'a Pgf<Jet<T>>,
    pub shape: &'static Shape,
    pub bits: u32,
}

/// `shape` with one more variable, for a derivative of order `order`.
pub fn extended(shape: &'static Shape, order: usize) -> Result<&'static Shape> {
    if shape.len() * (order + 1) > limits::COEFFICIENTS {
        return Err(Error::limit(format!(
            "these nested derivatives are past the limit of {} Taylor coefficients",
            limits::COEFFICIENTS
        )));
    }
    Ok(shape.extend(1, order))
}

/// A call of `definition` on `arguments` within `shape`. `value` evaluates it for given parameters,
/// within a given shape. `None` if an argument is unknown, even one that it does not use.
pub fn called<T: Signed>(
    definition: &Definition,
    primes: usize,
    (arguments, shape): (impl Iterator<Item = Result<Jet<T>>>, &'static Shape),
    value: impl FnOnce(&'static Shape, Vec<(Name, Jet<T>)>) -> Result<Jet<T>>,
) -> Result<Option<Jet<T>>> {
    let arguments: Vec<Jet<T>> = arguments.collect::<Result<_>>()?;
    if !arguments.iter().all(|x| x.base().is_known()) {
        return Ok(None);
    }
    let parameters = definition.parameters.iter().cloned().zip(arguments);
    if primes == 0 {
        return value(shape, parameters.collect()).map(Some);
    }
    let shape = extended(shape, primes)?;
    let moved = parameters.map(|(name, x)| (name, x.perturbed(shape, 0)));
    Ok(Some(
        value(shape, moved.collect())?.derivative(shape, primes),
    ))
}

impl<T: Signed> Formulas<'_, T> {
    /// χ, G, F, H, J, g or γ. `None` if the arguments are proved to lie outside its domain.
    pub fn value(&self, term: &Term, arguments: &[Jet<T>]) -> Result<Option<Jet<T>>> {
        match (term.symbol, arguments) {
            (Symbol::Chi, []) => {
                let zero = Jet::constant(T::from_rational(&0.into(), self.bits));
                (self.law.mass(term.index as u64, &zero, self.shape)).map(Some)
            }
            (Symbol::G | Symbol::F | Symbol::H(_), [x]) if term.primes == 0 => Ok(self.at(term, x)),
            (Symbol::G | Symbol::F | Symbol::H(_), [x]) => {
                let shape = extended(self.shape, term.primes)?;
                let series = self.at(term, &x.perturbed(shape, 0));
                Ok(series.map(|series| series.derivative(shape, term.primes)))
            }
            (Symbol::Gap(play), row @ [_, _, ..]) => {
                let game = self.game(term, play);
                let finish = |mut triangle: Triangle<_>| {
                    Some(triangle.finish()).filter(|_| !triangle.left_domain)
                };
                Ok(Triangle::of_row(&game, row).and_then(finish))
            }
            _ => Err(Error::input(format!(
                "{term} does not take these arguments"
            ))),
        }
    }

    fn game(&self, term: &Term, play: Play) -> Game<Jet<T>> {
        Game::new(self.law.clone(), term.index, play, self.bits)
    }

    /// A derivative of G, F, H or J, divided by the last value of G that it takes (Lemma 13).
    /// That is cheap if G is an exponential, and takes out the factor that varies most.
    pub fn without_factor(&self, term: &Term, x: &Jet<T>) -> Result<Option<Jet<T>>> {
        if !self.law.is_exponential() || !x.base().is_known() {
            return Ok(None);
        }
        let shape = extended(self.shape, term.primes)?;
        let argument = self.last_argument(term, &x.perturbed(shape, 0));
        let exponent = argument.and_then(|last| self.law.exponent(&last.q));
        Ok(exponent.map(|exponent| exponent.change(shape).exp().derivative(shape, term.primes)))
    }

    /// G, F, H or J, without its primes.
    fn at(&self, term: &Term, x: &Jet<T>) -> Option<Jet<T>> {
        if (term.symbol, term.index) == (Symbol::F, 0) {
            return may_be_probability(x).then(|| x.int(1));
        }
        let last = self.law.sample(self.last_argument(term, x)?);
        Some(match term.symbol {
            Symbol::H(play @ Play::Misere) => self.game(term, play).excess(&last),
            _ => last.value.p,
        })
    }

    /// The argument at which G has the value of G, F, H or J + s at x.
    fn last_argument(&self, term: &Term, x: &Jet<T>) -> Option<Probability<Jet<T>>> {
        let game = match term.symbol {
            _ if !may_be_probability(x) => return None,
            Symbol::G => return Some(Probability::new(x.clone())),
            _ if term.index == 0 => return None,
            Symbol::H(play) => self.game(term, play),
            _ => self.game(term, Play::Normal),
        };
        let chain = Some(game.chain(x)).filter(|chain| !chain.is_outside())?;
        Some(match term.symbol {
            Symbol::F => chain.last.argument,
            _ => game.apex_argument(&chain).0,
        })
    }
}

fn may_be_probability<T: Signed>(x: &Jet<T>) -> bool {
    !x.base().is_negative() && !x.base().complement().is_negative()
}
