//! Evaluates expressions on jets of germs.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::roots::{GermLeast, GermRoots};
use super::stretch::Stretch;
use crate::kernel::arith::{Big, Jet, Real, Shape, Signed};
use crate::kernel::expr::{
    Declaration, Definition, Elementary, Expr, Name, Scope, Symbol, Term, Use, as_plain, evaluate,
    plain,
};
use crate::kernel::game::{Game, GameKey, Kind, Phase, Stage};
use crate::kernel::germ::{Constant, Germ, Limit};
use crate::kernel::law::Pgf;
use crate::kernel::quantity::{Formulas, Scene, called, extended, rounds};
use crate::kernel::{Error, Play, Result, enclose, limits, work};

/// The masses that may refute a law whose validity is assumed.
const MASSES: u64 = 8;

/// The variables on a stretch, and with them a germ for every expression.
pub struct Expansion<'a> {
    scene: &'a Scene,
    stretch: &'a Stretch<'a>,
    /// The scale, which knows how many terms to keep.
    z: Germ,
    values: Vec<(Name, Jet<Germ>)>,
    /// Every jet here has this shape, or one from which it grew.
    shape: &'static Shape,
    /// There are none unless the law is proved valid. A `diff` shares them.
    roots: Rc<OnceCell<Option<GermRoots<'a>>>>,
    jets: RefCell<BTreeMap<Term, Jet<Germ>>>,
}

impl Stretch<'_> {
    /// What `look` makes of the germs of `scene`, with more and more terms until it makes something.
    pub fn expand<U>(&self, scene: &Scene, look: impl Fn(&Expansion) -> Option<U>) -> Option<U> {
        if !self.start.int(1).is_below(&self.start) {
            return None;
        }
        let attempt = |terms| {
            work::within(limits::GERM_OPERATIONS, || {
                look(&Expansion::new(scene, self, terms).ok()?)
            })
        };
        let counts = std::iter::successors(Some(2), |terms| Some(2 * terms));
        let counts = counts.take_while(|&terms| terms <= self.terms);
        counts.map_while(attempt).flatten().next()
    }
}

impl<'a> Expansion<'a> {
    fn new(scene: &'a Scene, stretch: &'a Stretch<'a>, terms: usize) -> Result<Self> {
        let (values, roots, jets) = Default::default();
        let mut expansion = Self {
            z: Germ::scale(&stretch.start, terms, stretch.bits),
            shape: Shape::scalar(),
            scene,
            stretch,
            values,
            roots,
            jets,
        };
        let mut axes = 0..;
        for variable in &scene.variables {
            let value = match variable {
                Declaration::Value(binding) => expansion.germ(&binding.value)?,
                Declaration::Range { name, from, to } => {
                    let axis = axes.next().unwrap_or_default();
                    match to {
                        _ if *name == stretch.approach.variable => expansion.moving()?,
                        Some(to) => expansion.between(axis, from, to)?,
                        None => expansion.z.unknown(),
                    }
                }
            };
            (expansion.values).push((variable.name().clone(), Jet::constant(value)));
        }
        Ok(expansion)
    }

    /// With `more` values, whose jets lie within `shape`.
    fn with(&self, shape: &'static Shape, more: Vec<(Name, Jet<Germ>)>) -> Self {
        Self {
            z: self.z.clone(),
            values: [self.values.clone(), more].concat(),
            roots: self.roots.clone(),
            jets: RefCell::default(),
            shape,
            ..*self
        }
    }

    fn unknown(&self) -> Jet<Germ> {
        let z = Jet::constant(self.z.clone()).padded(self.shape);
        z.rough(self.z.unknown())
    }

    /// The point that is approached, if it is finite. It must be one number.
    fn point(&self) -> Result<Option<Constant>> {
        let Some(point) = &self.stretch.approach.point else {
            return Ok(None);
        };
        // The roots need the point, so it must not need them.
        let germ = (!point.needs_law()).then(|| self.germ(point)).transpose()?;
        match germ
            .filter(|germ| germ.rest().is_none())
            .and_then(|germ| germ.limit())
        {
            Some(Limit::Finite(value)) => Ok(Some(value)),
            _ => Err(Error::input(format!("{} is not one number", point.brief()))),
        }
    }

    /// The variable of the approach.
    fn moving(&self) -> Result<Germ> {
        let (z, direction) = (&self.z, self.z.int(self.stretch.approach.direction()));
        Ok(match self.point()? {
            Some(point) => Germ::of(point, self.bits()).add(&direction.div(z)),
            None => direction.mul(z),
        })
    }

    fn between(&self, axis: usize, from: &Expr, to: &Expr) -> Result<Germ> {
        let whole = [0.into(), 1.into()];
        let side = self.stretch.others.map_or(&whole, |cell| &cell.sides[axis]);
        let (from, u) = (self.germ(from)?, self.z.within(&enclose(side, self.bits())));
        Ok(from.add(&self.germ(to)?.sub(&from).mul(&u)))
    }

    /// It encloses `expr` at those points of the stretch at which that has a value.
    pub fn germ(&self, expr: &Expr) -> Result<Germ> {
        Ok(evaluate(expr, self)?.base().clone())
    }

    /// How many terms its germs keep.
    pub fn terms(&self) -> usize {
        self.z.most_terms()
    }

    /// Whether the law is proved valid on the whole stretch.
    pub fn law_is_valid(&self) -> bool {
        self.roots().is_some()
    }

    /// The law's mean, if it is a valid Poisson law.
    pub fn poisson_mean(&self) -> Option<&Germ> {
        self.roots()?.poisson_mean()
    }

    /// The game, if the law is proved valid.
    pub fn game(&self, game: GameKey) -> Option<Game<Germ>> {
        Some(self.roots()?.game(game))
    }

    pub fn phase(&self, game: GameKey) -> Phase {
        self.roots()
            .map_or(Phase::Unknown, |roots| roots.phase(game))
    }

    fn roots(&self) -> Option<&GermRoots<'a>> {
        let find = || {
            let (law, bits) = (&self.scene.fixed_law, self.bits());
            let base = |(name, value): &(Name, Jet<Germ>)| (name.clone(), value.base().clone());
            let values = &Vec::from_iter(self.values.iter().map(base));
            let ranges = values.iter().map(|(name, x)| (name.clone(), x.range()));
            let is_valid = law.has_form(&Vec::from_iter(ranges), bits)
                && law.conditions().iter().all(|condition| {
                    evaluate(&condition.expr, &Elementary { bits, values })
                        .is_ok_and(|x| x.is_positive() || !condition.strict && x.is_nonnegative())
                });
            let is_refuted = || law.is_assumed() && self.has_negative_mass(values);
            let law = law
                .pgf(values, bits)
                .ok()
                .filter(|_| is_valid && !is_refuted())?;
            Some(GermRoots::new(
                self.scene,
                self.stretch,
                law,
                (self.z.clone(), self.point().ok()?),
            ))
        };
        self.roots.get_or_init(find).as_ref()
    }

    /// Whether one of the first Taylor coefficients of G refutes the law at these `values`.
    fn has_negative_mass(&self, values: &[(Name, Germ)]) -> bool {
        let values = values
            .iter()
            .map(|(name, x)| (name.clone(), Jet::constant(x.clone())));
        let (law, zero) = (
            self.scene
                .fixed_law
                .pgf(&Vec::from_iter(values), self.bits()),
            Jet::constant(self.z.int(0)),
        );
        let is_negative = |law: &Pgf<Jet<Germ>>, n| {
            law.mass(n, &zero, Shape::scalar())
                .is_ok_and(|mass| mass.base().is_negative())
        };
        law.is_ok_and(|law| (1..=MASSES).any(|n| is_negative(&law, n)))
    }

    /// c or ℓ, as a function of the law's parameters.
    fn root(&self, symbol: Symbol, game: &Game<Jet<Germ>>, roots: &GermRoots) -> Jet<Germ> {
        let term = Term {
            symbol,
            index: game.k,
            primes: 0,
        };
        let find = || {
            let root = match symbol {
                Symbol::Centre(_) => roots.centre((game.play, game.k)),
                _ => roots.least((game.play, game.k)).root,
            };
            root.jet(game, self.shape)
        };
        self.jets
            .borrow_mut()
            .entry(term)
            .or_insert_with(find)
            .clone()
    }

    /// The probabilities of a win and of a draw.
    fn win_and_draw(&self, game: &Game<Jet<Germ>>, roots: &GermRoots) -> (Jet<Germ>, Jet<Germ>) {
        let key = (game.play, game.k);
        let (loss, GermLeast { phase, .. }) = (
            self.root(Symbol::Lose(key.0), game, roots),
            roots.least(key),
        );
        if phase != Phase::Draws || roots.transition(key) != Some(Kind::Continuous) {
            return game.win_and_draw(&loss, phase);
        }
        let draw = with_limit(game.epsilon(&game.chain(&loss)), 0);
        (loss.add(&draw).complement(), draw)
    }

    /// The pivot rate at the centre. For k = 1 its square is H'(c), so it tends to 1 with that.
    fn pivot(&self, term: &Term, game: &Game<Jet<Germ>>, roots: &GermRoots) -> Jet<Germ> {
        let (key, symbol) = ((game.play, game.k), Symbol::Centre(game.play));
        let centre = self.root(symbol, game, roots);
        let find = || {
            let rate = game.pivot_at_centre(&centre, self.shape, &|renewal, unit| {
                roots.pivot(key, renewal, unit)
            });
            match (game.k, roots.transition(key)) {
                (1, Some(Kind::Continuous)) => with_limit(rate, 1),
                _ => rate,
            }
        };
        let mut known = self.jets.borrow_mut();
        known.entry(*term).or_insert_with(find).clone()
    }

    /// H' at a root. Its formula would lose terms for a large mean, and its limit at a transition.
    fn slope_at(
        &self,
        point: Symbol,
        game: &Game<Jet<Germ>>,
        roots: &GermRoots,
    ) -> Option<Jet<Germ>> {
        let (key, is_centre) = ((game.play, game.k), point == Symbol::Centre(game.play));
        let is_least = point == Symbol::Lose(game.play);
        let x = (is_centre || is_least).then(|| self.root(point, game, roots))?;
        if is_centre && roots.has_large_mean() {
            let chain = game.chain_at_centre(&x);
            let descent = game.descent(&chain).add(&x.int(1));
            return Some(descent.mul(&game.deflated_at_centre(&chain)).complement());
        }
        let touches = match roots.transition(key)? {
            Kind::Continuous => true,
            Kind::Jump => is_least && roots.phase(key) == Phase::Draws,
        };
        let shape = extended(self.shape, 1).ok().filter(|_| touches)?;
        Some(with_limit(
            game.h(&x.perturbed(shape, 0)).derivative(shape, 1),
            1,
        ))
    }
}

/// For a limit that Lemma 25 gives.
fn with_limit(jet: Jet<Germ>, limit: i32) -> Jet<Germ> {
    let value = jet.base().with_limit(limit.into());
    jet.with_base(value)
}

impl Scope<Jet<Germ>> for Expansion<'_> {
    fn bits(&self) -> u32 {
        self.stretch.bits
    }

    fn variable(&self, name: &str) -> Result<Jet<Germ>> {
        let (bits, values) = (self.bits(), &self.values[..]);
        Elementary { bits, values }.variable(name)
    }

    fn term(&self, term: &Term, arguments: &[Expr]) -> Result<Jet<Germ>> {
        let (k, bits, shape) = (term.index, self.bits(), self.shape);
        let unknown = || self.unknown();
        if let Symbol::Threshold(_) = term.symbol {
            return self.threshold(&plain(term.symbol, k));
        }
        let Some(roots) = self.roots() else {
            return Ok(unknown());
        };
        work::borrow_jets(k * self.terms(), shape.len() * (term.primes + 1), bits);
        let law: &Pgf<Jet<Germ>> = &self.scene.moving_law.pgf(&self.values, bits)?;
        let game = |play: Play| Game::new(law.clone(), k, play, bits);
        if let (Symbol::H(play), 1, [x]) = (term.symbol, term.primes, arguments)
            && let Some((point, _)) = as_plain(x).filter(|(_, own)| *own == k)
            && let Some(slope) = self.slope_at(point, &game(play), roots)
        {
            return Ok(slope);
        }
        Ok(match (term.symbol, arguments) {
            (Symbol::Centre(_), []) if k == 0 => Jet::constant(self.z.int(1)),
            (Symbol::Centre(play) | Symbol::Lose(play), []) => {
                self.root(term.symbol, &game(play), roots)
            }
            (Symbol::Win(play), []) => self.win_and_draw(&game(play), roots).0,
            (Symbol::Draw(play), []) => self.win_and_draw(&game(play), roots).1,
            (Symbol::Lose(play) | Symbol::Win(play) | Symbol::Draw(play), [n]) => {
                let n = rounds(term, self.scene.exact(n))?;
                let game = game(play);
                let [lose, win, open] = Stage::start(&game).outcomes((&game, n), |_, _, _| ());
                match term.symbol {
                    Symbol::Lose(_) => lose,
                    Symbol::Win(_) => win,
                    _ => open,
                }
            }
            (Symbol::Pivot(play), _) => self.pivot(term, &game(play), roots),
            (Symbol::Duration(_), _) => unknown(),
            _ => {
                let values = arguments.iter().map(|argument| evaluate(argument, self));
                let values: Vec<_> = values.collect::<Result<_>>()?;
                let is_known = values.iter().all(|value| value.base().is_known());
                let value = Formulas { law, shape, bits }.value(term, &values)?;
                value.filter(|_| is_known).unwrap_or_else(unknown)
            }
        })
    }

    fn diff(&self, expr: &Expr, name: &Name) -> Result<Jet<Germ>> {
        self.scene.derivatives.clone()?;
        let shape = extended(self.shape, 1)?;
        let moved = self.variable(name)?.perturbed(shape, 0);
        let inner = self.with(shape, vec![(name.clone(), moved)]);
        Ok(evaluate(expr, &inner)?.derivative(shape, 1))
    }

    fn apply(&self, how: Use, definition: &Definition, arguments: &[Expr]) -> Result<Jet<Germ>> {
        let Use::Call { primes } = how else {
            return Ok(self.unknown());
        };
        let values = arguments.iter().map(|argument| evaluate(argument, self));
        let value = called(
            definition,
            primes,
            (values, self.shape),
            |shape, parameters| evaluate(&definition.value, &self.with(shape, parameters)),
        );
        Ok(value?.unwrap_or_else(|| self.unknown()))
    }

    fn threshold(&self, name: &Expr) -> Result<Jet<Germ>> {
        let bits = self.bits();
        let value = self.scene.named(name).map_or(Big::unknown_at(bits), |t| {
            Big::from_big(&t.point(bits)[1], bits)
        });
        let value = Constant::new(value, Some(name.clone()));
        Ok(Jet::constant(Germ::of(value, bits)))
    }
}
