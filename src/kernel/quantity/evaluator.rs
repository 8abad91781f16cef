//! Evaluates expressions on jets, and remembers the roots that they need.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::formulas::{called, extended};
use super::scene::Scene;
use crate::kernel::arith::{Big, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::expr::{
    Binding, Declaration, Definition, Elementary, Expr, Extreme, Name, Scope, Term, Use, evaluate,
};
use crate::kernel::game::{Game, GameKey, Least, Phase, Stage};
use crate::kernel::law::{Pgf, Probability};
use crate::kernel::roots::First;
use crate::kernel::{Effort, Error, FAST_BITS, Play, Result, limits, work};

/// log₂ χ(0) below which double-doubles would underflow.
const DOUBLE_RANGE: f64 = -400.0;

/// What all evaluations at one point, or on one box, share: those inside a `diff` too.
pub(super) struct Shared<'a, T> {
    pub scene: &'a Scene,
    pub bits: u32,
    pub effort: Effort<'a>,
    /// On a box, results are for the valid laws in it. At a point, validity has to be proved.
    on_box: bool,
    /// Whether this is the middle of a box, where derivatives only sharpen a Taylor form.
    pub is_middle: Cell<bool>,
    doubted_law: Cell<bool>,
    centres: RefCell<BTreeMap<GameKey, T>>,
    pub leasts: RefCell<BTreeMap<GameKey, Least<T>>>,
    pub fixed_points: RefCell<BTreeMap<MapKey, First<T>>>,
}

/// A fixed point, by the name of its map.
pub(super) type MapKey = (Extreme, Name);

/// What depends on the variables alone, so that the evaluations inside a definition share it.
pub(super) struct Memory<T> {
    /// That of the variables.
    pub shape: &'static Shape,
    instance: OnceCell<Result<Option<Instance<T>>>>,
    pub roots: RefCell<BTreeMap<Term, Jet<T>>>,
    pub fixed_points: RefCell<BTreeMap<MapKey, Jet<T>>>,
    pub orbits: RefCell<BTreeMap<GameKey, Stage<Jet<T>>>>,
}

/// The law at the evaluator's values.
pub(super) struct Instance<T> {
    pub pgf: Pgf<Jet<T>>,
    /// The shape of its parameters.
    pub shape: &'static Shape,
    /// Whether it is proved valid throughout, which the derivatives of roots need.
    pub valid: bool,
    /// Whether χ(0) is past the limit of exponents, and with it every outcome.
    underflows: bool,
}

/// Values for the variables, and with them a value for every expression.
pub struct Evaluator<'a, T> {
    pub(super) shared: Rc<Shared<'a, T>>,
    values: Vec<(Name, Jet<T>)>,
    /// At a point, the variables whose values are not rational.
    pub(super) bound: Vec<Declaration>,
    /// Every jet here has this shape, or one from which it grew.
    pub(super) shape: &'static Shape,
    pub(super) memory: Rc<Memory<T>>,
}

impl<'a, T: Enclosure> Evaluator<'a, T> {
    fn sharing(shared: Rc<Shared<'a, T>>, shape: &'static Shape) -> Self {
        let (values, bound, instance, roots, fixed_points, orbits) = Default::default();
        let memory = Rc::new(Memory {
            shape,
            instance,
            roots,
            fixed_points,
            orbits,
        });
        Self {
            shared,
            values,
            bound,
            shape,
            memory,
        }
    }

    /// The same variables, and the `parameters` of a definition, whose jets lie within `shape`.
    pub(super) fn inside(
        &self,
        shape: &'static Shape,
        parameters: impl IntoIterator<Item = (Name, Jet<T>)>,
    ) -> Self {
        Self {
            shared: self.shared.clone(),
            values: self.values.iter().cloned().chain(parameters).collect(),
            bound: self.bound.clone(),
            memory: self.memory.clone(),
            shape,
        }
    }

    /// The same variables on another tier, without derivatives.
    pub(super) fn plain<U: Enclosure>(&self, bits: u32) -> Evaluator<'a, U> {
        let Shared {
            scene,
            effort,
            on_box,
            ..
        } = *self.shared;
        let mut other = Evaluator::new(scene, on_box.then(Shape::scalar), bits, effort);
        for (name, value) in &self.values {
            other.set(name, Jet::constant(value.base().convert(bits)));
        }
        // Otherwise each level of a chain of definitions would search for all below it again.
        let known = self.shared.fixed_points.borrow();
        let known = known.iter().map(|(key, x)| (key.clone(), x.convert(bits)));
        other.shared.fixed_points.replace(known.collect());
        other.bound.clone_from(&self.bound);
        other
    }

    /// One without values yet: for a box if its coordinates have a `shape`, and else for a point.
    pub(super) fn new(
        scene: &'a Scene,
        shape: Option<&'static Shape>,
        bits: u32,
        effort: Effort<'a>,
    ) -> Self {
        let (is_middle, doubted_law, centres, leasts, fixed_points) = Default::default();
        let shared = Shared {
            scene,
            bits,
            effort,
            on_box: shape.is_some(),
            is_middle,
            doubted_law,
            centres,
            leasts,
            fixed_points,
        };
        Self::sharing(Rc::new(shared), shape.unwrap_or(Shape::scalar()))
    }

    /// The variables of `scene`, of which those with a range are unknown.
    pub fn at_point(scene: &'a Scene, bits: u32, effort: Effort<'a>) -> Result<Self> {
        let mut evaluator = Self::new(scene, None, bits, effort);
        for variable in &scene.variables {
            let binding = variable.binding();
            binding.map_or(Ok(()), |binding| evaluator.bind(binding))?;
            if binding.is_none_or(|binding| !evaluator.has_arguments_in_domain(&binding.value)) {
                evaluator.set(variable.name(), evaluator.unknown());
            }
        }
        Ok(evaluator)
    }

    /// Encloses `expr` at a point. It is unknown unless its arguments are proved to be in their domains.
    pub fn value(&self, expr: &Expr) -> Result<T> {
        let value = self.evaluate(expr)?.base().clone();
        let counts = self.has_arguments_in_domain(expr);
        Ok(if counts { value } else { value.unknown() })
    }

    /// The least fixed points that were needed so far.
    pub fn leasts(&self) -> BTreeMap<GameKey, Least<T>> {
        self.shared.leasts.borrow().clone()
    }

    /// Whether each fixed point of a map that was needed so far is proved to be continuous.
    pub fn has_continuous_fixed_points(&self) -> bool {
        (self.shared.fixed_points.borrow().values()).all(First::is_continuous)
    }

    pub fn set(&mut self, name: &Name, value: Jet<T>) {
        self.values.push((name.clone(), value));
    }

    pub(super) fn bind(&mut self, binding: &Binding) -> Result<()> {
        let value = match self.shared.scene.number(&binding.name) {
            Some(value) => Jet::constant(T::from_rational(&value, self.shared.bits)),
            None if self.shared.on_box => self.evaluate(&binding.value)?,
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
        let (x, is_point) = (value.base(), !self.shared.on_box && self.shape.len() == 1);
        Ok(
            match is_point && !x.is_nonzero() && x.is_known() && !x.is_zero() && self.vanishes(expr)
            {
                true => self.constant(0),
                false => value,
            },
        )
    }

    pub fn constant(&self, n: i32) -> Jet<T> {
        Jet::constant(T::from_rational(&n.into(), self.shared.bits))
    }

    pub fn unknown(&self) -> Jet<T> {
        let zero = self.constant(0).padded(self.shape);
        zero.rough(zero.base().unknown())
    }

    /// `None` means that this precision does not suffice to use the law.
    pub(super) fn instance(&self) -> Result<Option<&Instance<T>>> {
        let instance = self.memory.instance.get_or_init(|| self.instantiate());
        if !matches!(instance, Ok(Some(Instance { valid: true, .. }))) {
            self.shared.doubted_law.set(true);
        }
        instance.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    /// Makes the law count as needed. An error means that it is valid for no values.
    pub fn use_law(&self) -> Result<()> {
        self.instance().map(drop)
    }

    /// False if the law was needed, and was not proved valid for all values.
    pub fn law_is_valid_if_used(&self) -> bool {
        !self.shared.doubted_law.get()
    }

    /// Whether the law is proved valid for all values. An error means that it is for none.
    pub fn law_is_valid(&self) -> Result<bool> {
        let law = &self.shared.scene.fixed_law;
        law.check(&self.parameters()?, self.shared.bits.max(64))
    }

    /// Whether the law is proved valid for all the values at which its conditions hold.
    pub fn law_has_form(&self) -> bool {
        let (law, bits) = (&self.shared.scene.fixed_law, self.shared.bits.max(64));
        (self.parameters()).is_ok_and(|values| law.has_form(&values, bits))
    }

    /// Whether the law is proved valid for all values but those of a set without interior.
    pub fn law_is_nearly_valid(&self) -> bool {
        let (law, bits) = (&self.shared.scene.fixed_law, self.shared.bits.max(64));
        (self.parameters()).is_ok_and(|values| law.is_nearly_valid(&values, bits))
    }

    fn parameters(&self) -> Result<Vec<(Name, Big)>> {
        let value = |name: &Name| Ok((name.clone(), self.variable(name)?.base().to_big()));
        self.shared.scene.parameters.iter().map(value).collect()
    }

    fn instantiate(&self) -> Result<Option<Instance<T>>> {
        let Shared {
            scene,
            bits,
            on_box,
            effort,
            ..
        } = *self.shared;
        let mut shape = Shape::scalar();
        for name in &scene.parameters {
            shape = shape.widest(self.variable(name)?.shape());
        }
        let pgf = scene.moving_law.pgf(&self.values, bits);
        let is_plain = pgf.as_ref().is_ok_and(Pgf::is_plainly_valid);
        let (valid, pgf) = (is_plain || self.law_is_valid()?, pgf?);
        let (mut in_range, mut underflows) = (true, false);
        if effort.hardware {
            let rough = pgf.map(&|x| x.base().convert::<Fast>(53));
            let size = rough
                .at(&Probability::new(Fast::point(0.0)))
                .p
                .log_magnitude();
            underflows = size < -limits::LOG_MAGNITUDE / 3.0 && valid;
            in_range = T::MULTIPRECISION || bits <= FAST_BITS || size > DOUBLE_RANGE;
        }
        let instance = Instance {
            pgf,
            shape,
            valid,
            underflows,
        };
        Ok((in_range && (valid || on_box)).then_some(instance))
    }

    /// An error if χ(0) is too small to compute with. The centres do not need it.
    pub fn check_floor(&self) -> Result<()> {
        match self.instance()? {
            Some(Instance {
                underflows: true, ..
            }) => Err(Error::limit(
                "χ(0) is so small that it is past the limit of exponents, near 1e-70000000",
            )),
            _ => Ok(()),
        }
    }

    /// `None` means that this precision does not suffice to use the law.
    pub fn game(&self, k: usize, play: Play) -> Result<Option<Game<T>>> {
        let plain = |instance: &Instance<T>| instance.pgf.map(&|x| x.base().clone());
        Ok(self
            .instance()?
            .map(|instance| Game::new(plain(instance), k, play, self.shared.bits)))
    }

    pub fn centre(&self, game: &Game<Jet<T>>) -> T {
        let mut centres = self.shared.centres.borrow_mut();
        let find = || game.base().centre(self.shared.effort);
        centres
            .entry((game.play, game.k))
            .or_insert_with(find)
            .clone()
    }

    pub fn least(&self, game: &Game<Jet<T>>) -> Least<T> {
        let mut leasts = self.shared.leasts.borrow_mut();
        let find = || game.base().least(self.shared.effort);
        leasts
            .entry((game.play, game.k))
            .or_insert_with(find)
            .clone()
    }

    /// What is proved about draws in a game.
    pub fn phase(&self, (play, k): GameKey) -> Result<Phase> {
        self.check_floor()?;
        let game =
            |instance: &Instance<T>| Game::new(instance.pgf.clone(), k, play, self.shared.bits);
        Ok(self
            .instance()?
            .map_or(Phase::Unknown, |instance| self.least(&game(instance)).phase))
    }
}

impl<T: Enclosure> Scope<Jet<T>> for Evaluator<'_, T> {
    fn bits(&self) -> u32 {
        self.shared.bits
    }

    fn variable(&self, name: &str) -> Result<Jet<T>> {
        Elementary {
            bits: self.shared.bits,
            values: &self.values,
        }
        .variable(name)
    }

    fn term(&self, term: &Term, arguments: &[Expr]) -> Result<Jet<T>> {
        self.quantity(term, arguments)
    }

    fn diff(&self, expr: &Expr, name: &Name) -> Result<Jet<T>> {
        self.shared.scene.derivatives.clone()?;
        let shape = extended(self.shape, 1)?;
        work::borrow_jets(self.shared.scene.law.terms(), shape.len(), self.shared.bits);
        let moved = self.variable(name)?.perturbed(shape, 0);
        let mut inner = Evaluator::sharing(self.shared.clone(), shape);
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

    fn apply(&self, how: Use, definition: &Definition, arguments: &[Expr]) -> Result<Jet<T>> {
        let primes = match how {
            Use::Call { primes } => primes,
            Use::FixedPoint(extreme) => return self.fixed_point(extreme, definition),
        };
        let values = arguments.iter().map(|argument| self.evaluate(argument));
        let value = called(
            definition,
            primes,
            (values, self.shape),
            |shape, parameters| self.inside(shape, parameters).evaluate(&definition.value),
        );
        Ok(value?.unwrap_or_else(|| self.unknown()))
    }

    fn threshold(&self, name: &Expr) -> Result<Jet<T>> {
        let (bits, threshold) = (self.shared.bits, self.shared.scene.named(name));
        let value = threshold.map_or(Big::unknown_at(bits), |t| {
            t.point(bits)[1].convert(bits.max(128))
        });
        Ok(Jet::constant(T::from_big(&value, bits)))
    }
}
