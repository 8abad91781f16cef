//! Evaluates expressions on jets, and remembers the roots that they need.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use super::Scene;
use crate::arith::{Big, Enclosure, Fast, Jet, Real, Shape};
use crate::expr::{Binding, Declaration, Elementary, Expr, Name, Scope, Term, evaluate};
use crate::game::{Game, Least, Phase};
use crate::law::{Pgf, Probability};
use crate::solve::Effort;
use crate::{Error, Left, Play, Result, limits, work};

/// log₂ χ(0) below which double-doubles would underflow.
const DOUBLE_RANGE: f64 = -400.0;

/// The source of `ncrit_k` and `mcrit_k`, which rest on proofs that this module cannot make.
pub trait Thresholds: Send + Sync {
    /// Encloses the law's one transition, to about `bits` bits. Unknown if that is not proved.
    fn enclose(&self, k: usize, play: Play, bits: u32) -> Result<Big>;

    /// Why an enclosure was unknown.
    fn left(&self, _k: usize, _play: Play) -> Vec<Left> {
        Vec::new()
    }
}

/// What all evaluations at one point, or on one box, share.
pub struct Context<'a, T> {
    pub(super) scene: &'a Scene,
    pub(super) thresholds: Option<&'a dyn Thresholds>,
    pub(super) bits: u32,
    pub(super) effort: Effort<'a>,
    /// On a box, results are for the valid laws in it. At a point, validity has to be proved.
    on_box: bool,
    doubted_law: Cell<bool>,
    centres: RefCell<BTreeMap<(Play, usize), T>>,
    leasts: RefCell<BTreeMap<(Play, usize), Least<T>>>,
}

impl<'a, T: Enclosure> Context<'a, T> {
    pub fn new(
        scene: &'a Scene,
        thresholds: Option<&'a dyn Thresholds>,
        bits: u32,
        effort: Effort<'a>,
    ) -> Self {
        let (centres, leasts) = Default::default();
        Self {
            scene,
            thresholds,
            bits,
            effort,
            on_box: false,
            doubted_law: Cell::new(false),
            centres,
            leasts,
        }
    }

    pub fn on_box(self) -> Self {
        Self {
            on_box: true,
            ..self
        }
    }

    /// The least fixed points that were needed so far.
    pub fn leasts(&self) -> BTreeMap<(Play, usize), Least<T>> {
        self.leasts.borrow().clone()
    }

    /// What has been proved so far about draws in a game.
    pub(super) fn known_phase(&self, game: (Play, usize)) -> Phase {
        let leasts = self.leasts.borrow();
        leasts
            .get(&game)
            .map_or(Phase::Unknown, |least| least.phase)
    }
}

/// The law at the evaluator's values.
pub(super) struct Instance<T> {
    pub pgf: Pgf<Jet<T>>,
    /// The shape of its parameters.
    pub shape: &'static Shape,
    /// Whether it is proved valid throughout, which the derivatives of roots need.
    pub valid: bool,
}

/// Values for the variables, and with them a value for every expression.
pub struct Evaluator<'a, T> {
    pub(super) context: &'a Context<'a, T>,
    values: Vec<(Name, Jet<T>)>,
    /// At a point, the variables whose values are not rational.
    pub(super) bound: Vec<Declaration>,
    /// Every jet here has this shape, or one from which it grew.
    pub(super) shape: &'static Shape,
    instance: OnceCell<Result<Option<Instance<T>>>>,
    pub(super) roots: RefCell<BTreeMap<Term, Jet<T>>>,
}

impl<'a, T: Enclosure> Evaluator<'a, T> {
    pub fn new(context: &'a Context<'a, T>, shape: &'static Shape) -> Self {
        let (values, bound, instance, roots) = Default::default();
        Self {
            context,
            values,
            bound,
            shape,
            instance,
            roots,
        }
    }

    pub fn set(&mut self, name: &Name, value: Jet<T>) {
        self.values.push((name.clone(), value));
    }

    pub fn bind(&mut self, binding: &Binding) -> Result<()> {
        let value = match self.context.scene.exact(&binding.value) {
            Some(value) => Jet::constant(T::from_rational(&value, self.context.bits)),
            None if self.context.on_box => self.evaluate(&binding.value)?,
            None => {
                let value = self.evaluate(&binding.value)?;
                self.bound.push(Declaration::Value(binding.clone()));
                value
            }
        };
        self.set(&binding.name, value);
        Ok(())
    }

    pub fn evaluate(&self, expr: &Expr) -> Result<Jet<T>> {
        let value = evaluate(expr, self)?;
        let (x, is_point) = (value.base(), !self.context.on_box && self.shape.len() == 1);
        Ok(
            match is_point && !x.is_nonzero() && x.is_known() && !x.is_zero() && self.vanishes(expr)
            {
                true => self.constant(0),
                false => value,
            },
        )
    }

    pub fn constant(&self, n: i32) -> Jet<T> {
        Jet::constant(T::from_rational(&n.into(), self.context.bits))
    }

    pub fn unknown(&self) -> Jet<T> {
        let zero = self.constant(0).padded(self.shape);
        zero.rough(zero.base().unknown())
    }

    /// `None` means that this precision does not suffice to use the law.
    pub(super) fn instance(&self) -> Result<Option<&Instance<T>>> {
        let instance = self.instance.get_or_init(|| self.instantiate());
        if !matches!(instance, Ok(Some(Instance { valid: true, .. }))) {
            self.context.doubted_law.set(true);
        }
        instance.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    /// Makes the law count as needed. An error means that it is valid for no values.
    pub fn use_law(&self) -> Result<()> {
        self.instance().map(drop)
    }

    /// False if the law was needed, and was not proved valid for all values.
    pub fn law_is_valid_if_used(&self) -> bool {
        !self.context.doubted_law.get()
    }

    /// Whether the law is proved valid for all values. An error means that it is for none.
    pub fn law_is_valid(&self) -> Result<bool> {
        let law = &self.context.scene.fixed_law;
        law.check(&self.parameters()?, self.context.bits.max(64))
    }

    /// Whether the law is proved valid for all the values at which its conditions hold.
    pub fn law_has_form(&self) -> bool {
        let (law, bits) = (&self.context.scene.fixed_law, self.context.bits.max(64));
        (self.parameters()).is_ok_and(|values| law.has_form(&values, bits))
    }

    /// Whether the law is proved valid for all values but those of a set without interior.
    pub fn law_is_nearly_valid(&self) -> bool {
        let (law, bits) = (&self.context.scene.fixed_law, self.context.bits.max(64));
        (self.parameters()).is_ok_and(|values| law.is_nearly_valid(&values, bits))
    }

    fn parameters(&self) -> Result<Vec<(Name, Big)>> {
        let value = |name: &Name| Ok((name.clone(), self.variable(name)?.base().to_big()));
        self.context.scene.parameters.iter().map(value).collect()
    }

    fn instantiate(&self) -> Result<Option<Instance<T>>> {
        let Context {
            scene,
            bits,
            on_box,
            effort,
            ..
        } = *self.context;
        let mut shape = Shape::scalar();
        for name in &scene.parameters {
            shape = shape.widest(self.variable(name)?.shape());
        }
        let valid = self.law_is_valid()?;
        let pgf = scene.law.pgf(&self.values, bits)?;
        let mut in_range = true;
        if effort.hardware {
            let rough = pgf.map(&|x| x.base().convert::<Fast>(53));
            let size = rough
                .at(&Probability::new(Fast::point(0.0)))
                .p
                .log_magnitude();
            if size < -limits::LOG_MAGNITUDE / 3.0 && valid {
                return Err(Error::limit(
                    "χ(0) is so small that it is past the limit of exponents, near 1e-70000000",
                ));
            }
            in_range = T::MULTIPRECISION || size > DOUBLE_RANGE;
        }
        Ok((in_range && (valid || on_box)).then_some(Instance { pgf, shape, valid }))
    }

    /// `None` means that this precision does not suffice to use the law.
    pub fn game(&self, k: usize, play: Play) -> Result<Option<Game<T>>> {
        let plain = |instance: &Instance<T>| instance.pgf.map(&|x| x.base().clone());
        Ok(self
            .instance()?
            .map(|instance| Game::new(plain(instance), k, play, self.context.bits)))
    }

    pub(super) fn centre(&self, game: &Game<Jet<T>>) -> T {
        let mut centres = self.context.centres.borrow_mut();
        let find = || game.base().centre(self.context.effort);
        centres
            .entry((game.play, game.k))
            .or_insert_with(find)
            .clone()
    }

    pub(super) fn least(&self, game: &Game<Jet<T>>) -> Least<T> {
        let mut leasts = self.context.leasts.borrow_mut();
        let find = || game.base().least(self.context.effort);
        leasts
            .entry((game.play, game.k))
            .or_insert_with(find)
            .clone()
    }

    /// What is proved about draws in a game.
    pub fn phase(&self, k: usize, play: Play) -> Result<Phase> {
        let game =
            |instance: &Instance<T>| Game::new(instance.pgf.clone(), k, play, self.context.bits);
        Ok(self
            .instance()?
            .map_or(Phase::Unknown, |instance| self.least(&game(instance)).phase))
    }

    /// The evaluator's shape with one more variable, for a derivative of order `order`.
    pub(super) fn extended(&self, order: usize) -> Result<&'static Shape> {
        if self.shape.len() * (order + 1) > limits::COEFFICIENTS {
            return Err(Error::limit(format!(
                "these nested derivatives are past the limit of {} Taylor coefficients",
                limits::COEFFICIENTS
            )));
        }
        Ok(self.shape.extend(1, order))
    }
}

impl<T: Enclosure> Scope<Jet<T>> for Evaluator<'_, T> {
    fn bits(&self) -> u32 {
        self.context.bits
    }

    fn variable(&self, name: &str) -> Result<Jet<T>> {
        Elementary {
            bits: self.context.bits,
            values: &self.values,
        }
        .variable(name)
    }

    fn term(&self, term: &Term, arguments: &[Expr]) -> Result<Jet<T>> {
        self.quantity(term, arguments)
    }

    fn diff(&self, expr: &Expr, name: &Name) -> Result<Jet<T>> {
        self.context.scene.objection.clone().map_or(Ok(()), Err)?;
        let shape = self.extended(1)?;
        work::borrow_jets(
            self.context.scene.law.terms(),
            shape.len(),
            self.context.bits,
        );
        let moved = self.variable(name)?.perturbed(shape, 0);
        let mut inner = Evaluator::new(self.context, shape);
        for (other, value) in &self.values {
            inner.set(
                other,
                if other == name {
                    moved.clone()
                } else {
                    value.clone()
                },
            );
        }
        Ok(inner.evaluate(expr)?.derivative(shape, 1))
    }
}
