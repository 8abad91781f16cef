//! The value of each symbol of the game.

use super::evaluator::{Evaluator, Instance};
use rug::float::Round;

use crate::kernel::arith::{Big, Decimal, Enclosure, Jet, Real, Signed};
use crate::kernel::expr::{Expr, Symbol, Term};
use crate::kernel::game::{Chain, Game, Triangle};
use crate::kernel::law::Probability;
use crate::kernel::{Error, Play, Result, limits, work};

impl<T: Enclosure> Evaluator<'_, T> {
    pub fn quantity(&self, term: &Term, arguments: &[Expr]) -> Result<Jet<T>> {
        let (k, bits) = (term.index, self.shared.bits);
        if let Symbol::Threshold(play) = term.symbol {
            let threshold = self.shared.scene.threshold((play, k));
            let value = threshold.map_or(Big::unknown_at(bits), |t| {
                t.point(bits)[1].convert(bits.max(128))
            });
            return Ok(Jet::constant(T::from_big(&value, bits)));
        }
        let values = arguments.iter().map(|argument| self.evaluate(argument));
        let values: Vec<Jet<T>> = values.collect::<Result<_>>()?;
        let known = values.iter().all(|value| value.base().is_known());
        let Some(law) = self.instance()?.filter(|_| known) else {
            return Ok(self.unknown());
        };
        if term.symbol != Symbol::Chi {
            work::borrow_jets(k, self.shape.len() * (term.primes + 1), bits);
        }
        let game = |play| Game::new(law.pgf.clone(), k, play, bits);
        match (term.symbol, &values[..]) {
            (Symbol::Chi, []) => law.pgf.mass(k as u64, &self.constant(0), self.shape),
            (Symbol::Centre(_), []) if k == 0 => Ok(self.constant(1)),
            (Symbol::Centre(play) | Symbol::Lose(play), []) => {
                Ok(self.root(term, &game(play), law))
            }
            (Symbol::Win(play) | Symbol::Draw(play), []) => {
                let (game, symbol) = (game(play), Symbol::Lose(play));
                let loss = self.root(&Term { symbol, ..*term }, &game, law);
                let (win, draw) = game.win_and_draw(&loss, self.least(&game).phase);
                Ok(if term.symbol == Symbol::Win(play) {
                    win
                } else {
                    draw
                })
            }
            (Symbol::Lose(play) | Symbol::Win(play) | Symbol::Draw(play), [_]) => {
                let n = rounds(term, self.shared.scene.exact(&arguments[0]))?;
                let [lose, win, open] = game(play).outcomes_before(n, self.shared.effort);
                Ok(match term.symbol {
                    Symbol::Lose(_) => lose,
                    Symbol::Win(_) => win,
                    _ => open,
                })
            }
            (Symbol::Duration(play), []) => Ok(self.mean_duration(term, &game(play), law)),
            (Symbol::G, [y]) => self.primed(term, y, |y| {
                check_unit(term, y.base())?;
                Ok(law.pgf.at(&Probability::new(y.clone())).p)
            }),
            (Symbol::F, [x]) if k == 0 => self.primed(term, x, |x| {
                check_unit(term, x.base())?;
                Ok(x.int(1))
            }),
            (Symbol::F, [x]) => self.primed(term, x, |x| {
                Ok(self.chain(term, &game(Play::Normal), x)?.last.value.p)
            }),
            (Symbol::H(play), [x]) => self.primed(term, x, |x| {
                let game = game(play);
                Ok(game.excess(&game.apex(&self.chain(term, &game, x)?)))
            }),
            (Symbol::Gap(play), row) => gap(term, &game(play), row),
            _ => Err(Error::input(format!(
                "{term} does not take these arguments"
            ))),
        }
    }

    /// c or ℓ, as a function of the law's parameters.
    fn root(&self, term: &Term, game: &Game<Jet<T>>, law: &Instance<T>) -> Jet<T> {
        let find = || {
            let jet = match term.symbol {
                Symbol::Centre(_) => game.centre_jet(&self.centre(game), law.shape),
                _ => game.loss_jet(&self.least(game), law.shape),
            };
            if law.valid {
                jet
            } else {
                jet.rough(jet.base().clone())
            }
        };
        self.roots
            .borrow_mut()
            .entry(*term)
            .or_insert_with(find)
            .clone()
    }

    /// The mean of T given that the game ends. Its derivatives in the parameters are unknown.
    fn mean_duration(&self, term: &Term, game: &Game<Jet<T>>, law: &Instance<T>) -> Jet<T> {
        let find = || {
            let mean = game
                .base()
                .mean_duration(&self.least(game), self.shared.effort);
            self.constant(0).padded(law.shape).rough(mean)
        };
        let mut known = self.roots.borrow_mut();
        known.entry(*term).or_insert_with(find).clone()
    }

    /// H(0) and H(x) - H(0), where x is a fixed point `c_k`, `nl_k`, `cm_k` or `ml_k`. The second
    /// keeps its digits where x is hard to tell from H(0).
    pub fn floor_and_rise(&self, term: &Term, play: Play) -> Result<[Jet<T>; 2]> {
        let x = self.quantity(term, &[])?;
        let Some(law) = self.instance()? else {
            return Ok([x.clone(), x]);
        };
        let game = Game::new(law.pgf.clone(), term.index, play, self.shared.bits);
        Ok([game.floor(), game.rise(&x)])
    }

    /// The derivative of `f` that the term's primes ask for, at `x`.
    fn primed(
        &self,
        term: &Term,
        x: &Jet<T>,
        f: impl Fn(&Jet<T>) -> Result<Jet<T>>,
    ) -> Result<Jet<T>> {
        if term.primes == 0 {
            return f(x);
        }
        let shape = self.extended(term.primes)?;
        Ok(f(&x.perturbed(shape, 0))?.derivative(shape, term.primes))
    }

    /// The chain at `x`, unless `x` is proved to lie outside [0, c_{k-1}].
    fn chain(&self, term: &Term, game: &Game<Jet<T>>, x: &Jet<T>) -> Result<Chain<Jet<T>>> {
        let chain = game.chain(x);
        if !chain.is_outside() && !x.base().complement().is_negative() {
            return Ok(chain);
        }
        let end = brief(&game.base().domain_end(self.shared.effort));
        Err(Error::domain(format!(
            "{term} is defined from 0 to c_{} = {end}, and its argument {} is outside",
            game.k - 1,
            brief(x.base())
        ))
        .hint("choose a point in that range"))
    }
}

fn gap<T: Enclosure>(term: &Term, game: &Game<Jet<T>>, row: &[Jet<T>]) -> Result<Jet<T>> {
    let too_few = || Error::input(format!("{term} takes {} arguments", term.index + 1));
    let mut triangle = Triangle::of_row(game, row).ok_or_else(too_few)?;
    let gap = triangle.finish();
    match triangle.left_domain {
        false => Ok(gap),
        true => Err(Error::domain(format!(
            "{term} is not defined here, as it would apply G outside [0, 1]"
        ))
        .hint("give it decreasing arguments in [0, 1]")),
    }
}

fn check_unit<T: Enclosure>(term: &Term, x: &T) -> Result<()> {
    let argument = match x.complement() {
        _ if x.is_negative() => brief(x),
        rest if !rest.is_negative() => return Ok(()),
        rest if rest.log_magnitude() < -20.0 => format!("1 + {}", brief(&rest.neg())),
        _ => brief(x),
    };
    Err(Error::domain(format!(
        "{term} is defined on [0, 1], and its argument {argument} is outside"
    ))
    .hint("choose a point in that range"))
}

/// Ten digits of `x` for a message, or its bounds if they are not sure.
fn brief<T: Enclosure>(x: &T) -> String {
    let x = x.to_big();
    let ((lo, hi), text) = (x.ends(), |end, round| Decimal::from_float(end, 10, round));
    match text(lo, Round::Nearest) {
        _ if !x.is_known() => "unknown".into(),
        value if value == text(hi, Round::Nearest) => value.to_string(),
        _ => format!("[{}, {}]", text(lo, Round::Down), text(hi, Round::Up)),
    }
}

/// The n of a term such as `nl_k(n)`, given its exact value if it has one.
fn rounds(term: &Term, exact: Option<rug::Rational>) -> Result<usize> {
    let name = format!("the n of {term}(n)");
    let Some(n) = exact.filter(|n| n.is_integer() && *n >= 0) else {
        let message =
            format!("{name} counts moves, so it must be an exact whole number, 0 or more");
        let hint = "give a variable a value, as in `n = 4`, or a grid, as in `n = 0..10:1`";
        return Err(Error::input(message).hint(hint));
    };
    let n = n.numer().to_u64().unwrap_or(u64::MAX);
    Ok(limits::within(&name, n, 0, limits::ROUNDS)? as usize)
}
