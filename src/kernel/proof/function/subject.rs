//! An expression on a box of ranges.
//!
//! A range with rational ends may be its own coordinate. Any other has the coordinate u in [0, 1],
//! which stands for `from` + u (`to` - `from`).

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rug::Rational;

use super::patch::Patch;
use crate::kernel::Cell;
use crate::kernel::expr::{Binding, Declaration, Expr, Symbol, plain};
use crate::kernel::game::{GameKey, Kind, Phase, ProvedTransition};
use crate::kernel::proof::claim::{Atom, Statement};
use crate::kernel::quantity::{Chart, End, Scene};

#[derive(Clone)]
pub struct Function<'a> {
    pub(super) statement: &'a Statement,
    pub(super) expr: Expr,
    /// The text as it was typed, if `expr` is another. It decides which points count.
    pub(super) guard: Option<Expr>,
    /// The ends of each range.
    pub(super) ends: Vec<[End; 2]>,
    is_direct: bool,
    /// What a proof says of draws, everywhere but at an end that is a transition.
    pub(super) phases: BTreeMap<GameKey, (Phase, Arc<ProvedTransition>)>,
    written: Arc<Mutex<BTreeMap<Expr, Arc<Written>>>>,
}

/// One of the forms that a function takes, with what algebra says of it on a whole box.
pub(super) struct Written {
    pub atom: Atom,
    /// By algebra, and by the definitions.
    pub constants: [OnceLock<Option<Rational>>; 2],
}

impl<'a> Function<'a> {
    /// `expr` on the unit cube of a statement with bounded ranges.
    pub fn on_cube(statement: &'a Statement, expr: Expr) -> Self {
        Self {
            ends: statement.chart().ends.to_vec(),
            is_direct: false,
            guard: None,
            phases: BTreeMap::new(),
            written: Arc::default(),
            statement,
            expr,
        }
    }

    /// The same, where a range with rational ends is its own coordinate.
    pub(in crate::kernel) fn on_ranges(statement: &'a Statement, expr: Expr) -> Self {
        let mut function = Self::on_cube(statement, expr);
        let ends = function
            .ends
            .iter()
            .map(|ends| ends.each_ref().map(|end| function.plainest(end)));
        (function.ends, function.is_direct) = (ends.collect(), true);
        function
    }

    pub fn statement(&self) -> &'a Statement {
        self.statement
    }

    pub fn scene(&self) -> &'a Scene {
        &self.statement.scene
    }

    pub fn ends(&self) -> &[[End; 2]] {
        &self.ends
    }

    pub(super) fn chart(&self) -> Chart<'_> {
        Chart {
            scene: self.scene(),
            ends: &self.ends,
            is_direct: self.is_direct,
        }
    }

    pub fn is_own_coordinate(&self, axis: usize) -> bool {
        self.chart().own_side(axis).is_some()
    }

    /// The whole box, in coordinates.
    pub fn domain(&self) -> Patch {
        let side = |(axis, [from, to]): (usize, &[End; 2])| match self.chart().own_side(axis) {
            Some(side) => side.map(Rational::clone),
            None if self.is_direct && self.is_same(from, to) => [0.into(), 0.into()],
            None => [0.into(), 1.into()],
        };
        Patch::new(Cell::new(self.ends.iter().enumerate().map(side)))
    }

    /// Whether `patch` reaches the lower (0) or upper (1) end of a range.
    pub fn touches(&self, patch: &Patch, axis: usize, end: usize) -> bool {
        patch.side(axis)[end] == self.domain().side(axis)[end]
    }

    /// How often the domain must be halved along one axis to get as narrow as `patch`, at most.
    pub fn halvings(&self, patch: &Patch) -> u32 {
        let domain = self.domain();
        let along = |&axis: &usize| (domain.log_width(axis) - patch.log_width(axis)) as u32;
        patch.free().iter().map(along).max().unwrap_or(0)
    }

    /// The transition of `game` that `patch` reaches, and at which end.
    pub(super) fn transition_at(
        &self,
        patch: &Patch,
        game: GameKey,
    ) -> Option<(&ProvedTransition, usize)> {
        (0..2).find_map(|end| match &self.ends.first()?[end] {
            End::Transition(transition)
                if transition.family.game() == game && self.touches(patch, 0, end) =>
            {
                Some((&**transition, end))
            }
            _ => None,
        })
    }

    /// Whether `patch` is a jump seen from its side without draws. A jump has draws, so there the
    /// function's value is only a limit.
    pub fn is_limit(&self, patch: &Patch) -> bool {
        let is_jump = |game| {
            self.transition_at(patch, game)
                .is_some_and(|(transition, _)| transition.kind == Kind::Jump)
        };
        let mut games = self.phases.iter();
        patch.is_point()
            && games.any(|(&game, (phase, _))| *phase == Phase::NoDraws && is_jump(game))
    }

    pub(super) fn written(&self, expr: &Expr) -> Arc<Written> {
        let mut all = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(expr).cloned().unwrap_or_else(|| {
            let written = Arc::new(Written {
                atom: self.statement.atom(expr.clone(), 0.into()),
                constants: Default::default(),
            });
            all.insert(expr.clone(), written.clone());
            written
        })
    }

    /// An end as an expression. A transition has one only if it is a threshold of the statement.
    pub(super) fn spelled(&self, end: &End) -> Option<Expr> {
        match end {
            End::Given(end) => Some(end.clone()),
            End::Transition(transition) => {
                let (play, k) = transition.family.game();
                let is_named = std::ptr::eq(self.scene().threshold((play, k))?, &**transition);
                is_named.then(|| plain(Symbol::Threshold(play), k))
            }
        }
    }

    /// The value of a range's variable on `patch`, if that is one point that can be written.
    pub(super) fn pin(&self, patch: &Patch, axis: usize) -> Option<Expr> {
        let ([u, other], end) = (patch.side(axis), |end: usize| {
            self.spelled(&self.ends[axis][end])
        });
        match () {
            _ if u != other => None,
            _ if self.is_own_coordinate(axis) => Some(u.clone().into()),
            _ if *u == 0 => end(0),
            _ if *u == 1 => end(1),
            _ => Some(end(0)? + Expr::from(u.clone()) * (end(1)? - end(0)?)),
        }
    }

    /// The variables, with those values in place of their ranges.
    pub(super) fn pinned(&self, patch: &Patch) -> Vec<Declaration> {
        let mut axes = 0..;
        let mut pinned = |variable: &Declaration| {
            let (name, value) = (variable.range()?.0.clone(), self.pin(patch, axes.next()?)?);
            Some(Declaration::Value(Binding { name, value }))
        };
        (self.scene().variables.iter())
            .map(|variable| pinned(variable).unwrap_or_else(|| variable.clone()))
            .collect()
    }
}
