//! The value of each symbol of the game.

use rug::float::Round;

use super::evaluator::{Evaluator, Instance};
use super::formulas::Formulas;
use crate::kernel::arith::{Decimal, Enclosure, Jet, Real, Signed};
use crate::kernel::expr::{Expr, Scope, Symbol, Term, plain};
use crate::kernel::game::{Game, Stage};
use crate::kernel::{Effort, Error, FAST_BITS, Play, Result, limits, work};

/// The bits of the sum for a mean duration that a Taylor form is given.
const SLOPE_BITS: f64 = 12.0;

impl<T: Enclosure> Instance<T> {
    /// A root has derivatives only if the law is valid throughout.
    fn if_valid(&self, root: Jet<T>) -> Jet<T> {
        match self.valid {
            true => root,
            false => root.rough(root.base().clone()),
        }
    }
}

impl<T: Enclosure> Evaluator<'_, T> {
    pub fn quantity(&self, term: &Term, arguments: &[Expr]) -> Result<Jet<T>> {
        let (k, bits) = (term.index, self.shared.bits);
        if let Symbol::Threshold(_) = term.symbol {
            return self.threshold(&plain(term.symbol, k));
        }
        if !matches!(
            term.symbol,
            Symbol::Centre(_) | Symbol::Pivot(_) | Symbol::G | Symbol::F | Symbol::H(_)
        ) {
            self.check_floor()?;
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
                let (game, mut orbits) = (game(play), self.memory.orbits.borrow_mut());
                let orbit = (orbits.entry((play, k))).or_insert_with(|| Stage::start(&game));
                let [lose, win, open] = orbit.sharp_outcomes(&game, n, self.shared.effort);
                Ok(match term.symbol {
                    Symbol::Lose(_) => lose,
                    Symbol::Win(_) => win,
                    _ => open,
                })
            }
            (Symbol::Pivot(play), []) => Ok(self.pivot(term, &game(play), law)),
            (Symbol::Duration(play), []) => Ok(self.mean_duration(term, &game(play), law)),
            _ => {
                let (law, shape) = (&law.pgf, self.shape);
                let value = Formulas { law, shape, bits }.value(term, &values)?;
                value.ok_or_else(|| self.outside(term, &game(Play::Normal), values[0].base()))
            }
        }
    }

    /// `expr` divided by a positive function, if it is a derivative of an exponential.
    pub fn without_factor(&self, expr: &Expr) -> Result<Option<Jet<T>>> {
        let Expr::Term(term, arguments) = expr else {
            return Ok(None);
        };
        let (Symbol::G | Symbol::F | Symbol::H(_), 1.., [x]) =
            (term.symbol, term.primes, &arguments[..])
        else {
            return Ok(None);
        };
        let Some(Instance { pgf: law, .. }) = self.instance()? else {
            return Ok(None);
        };
        let (x, shape, bits) = (self.evaluate(x)?, self.shape, self.shared.bits);
        work::borrow_jets(term.index, shape.len() * (term.primes + 1), bits);
        Formulas { law, shape, bits }.without_factor(term, &x)
    }

    /// c or ℓ, as a function of the law's parameters.
    fn root(&self, term: &Term, game: &Game<Jet<T>>, law: &Instance<T>) -> Jet<T> {
        let find = || {
            law.if_valid(match term.symbol {
                Symbol::Centre(_) => self.centre_jet(game, law),
                _ => game.loss_jet(&self.least(game), law.shape),
            })
        };
        self.memory
            .roots
            .borrow_mut()
            .entry(*term)
            .or_insert_with(find)
            .clone()
    }

    /// The centre, from another box with the same law if there was one.
    fn centre_jet(&self, game: &Game<Jet<T>>, law: &Instance<T>) -> Jet<T> {
        let (scene, find) = (self.shared.scene, || {
            game.centre_jet(&self.centre(game), law.shape)
        });
        let is_fast = !T::MULTIPRECISION && self.bits() == FAST_BITS;
        let Some(centres) = scene.centres.as_ref().filter(|_| is_fast) else {
            return find();
        };
        let values = scene.parameters.iter().map(|name| self.variable(name));
        match values.collect::<Result<Vec<_>>>() {
            Ok(values) => centres.at((game.play, game.k), &values, find),
            Err(_) => find(),
        }
    }

    /// The pivot rate of the centre's law.
    fn pivot(&self, term: &Term, game: &Game<Jet<T>>, law: &Instance<T>) -> Jet<T> {
        let symbol = Symbol::Centre(game.play);
        let centre = self.root(&Term { symbol, ..*term }, game, law);
        let find = || game.pivot_at_centre(&centre, law.shape, &|renewal, _| renewal.rate());
        let mut known = self.memory.roots.borrow_mut();
        known
            .entry(*term)
            .or_insert_with(|| law.if_valid(find()))
            .clone()
    }

    /// The mean of T given that the game ends.
    fn mean_duration(&self, term: &Term, game: &Game<Jet<T>>, law: &Instance<T>) -> Jet<T> {
        let (symbol, effort) = (Symbol::Lose(game.play), self.shared.effort);
        let loss = self.root(&Term { symbol, ..*term }, game, law);
        let find = || {
            let mean = game.base().mean_duration(&self.least(game), effort);
            // Its derivatives are far dearer. A Taylor form needs a few digits of them, on a narrow box.
            let goal = match self.shared.scene.has_diff {
                true => Some(effort.goal),
                false => {
                    (!self.shared.is_middle.get() && mean.accuracy() > 2.0).then_some(SLOPE_BITS)
                }
            };
            let goal = goal.filter(|_| law.shape.len() > 1 && loss.all(&T::is_known));
            match goal.and_then(|goal| game.mean_jet(&loss, law.shape, Effort { goal, ..effort })) {
                Some(jet) => jet.clone().with_base(jet.base().meet(&mean)),
                None => self.constant(0).padded(law.shape).rough(mean),
            }
        };
        let mut known = self.memory.roots.borrow_mut();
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

    /// The error for a function of the game whose first argument `x`, or another, is outside its domain.
    fn outside(&self, term: &Term, game: &Game<Jet<T>>, x: &T) -> Error {
        let excess = x.complement().neg();
        let (domain, argument) = match term.symbol {
            Symbol::Gap(_) => {
                let fault =
                    format!("{term} is not defined here, as it would apply G outside [0, 1]");
                return Error::domain(fault).hint("give it decreasing arguments in [0, 1]");
            }
            _ if term.index > 0 => {
                let end = brief(&game.base().domain_end(self.shared.effort));
                (format!("from 0 to c_{} = {end}", game.k - 1), brief(x))
            }
            _ if excess.is_positive() && excess.log_magnitude() < -20.0 => {
                ("on [0, 1]".into(), format!("1 + {}", brief(&excess)))
            }
            _ => ("on [0, 1]".into(), brief(x)),
        };
        let fault = format!("{term} is defined {domain}, and its argument {argument} is outside");
        Error::domain(fault).hint("choose a point in that range")
    }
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
pub fn rounds(term: &Term, exact: Option<rug::Rational>) -> Result<usize> {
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
