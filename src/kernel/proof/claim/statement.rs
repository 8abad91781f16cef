//! A claim with its law and variables, taken apart for the rule `enclose`.

use std::collections::{BTreeMap, BTreeSet};

use super::atom::Atom;
use super::signs::Signs;
use crate::kernel::arith::Enclosure;
use crate::kernel::expr::{
    Claim, Declaration, Expr, Form, Name, Operator, Symbol, Term, as_plain, no_value, plain,
    simplified,
};
use crate::kernel::game::{GameFamily, GameKey, Threshold};
use crate::kernel::law::Law;
use crate::kernel::quantity::{Chart, End, Scene, View};
use crate::kernel::{Budget, Cell, Effort, Error, Result, limits, work};

#[derive(Clone, Debug)]
pub struct Statement {
    pub claim: Claim,
    pub scene: Scene,
    /// Those of the ranges, if all are bounded.
    ends: Vec<[End; 2]>,
    /// The claim's comparisons from the left, and then the differences that link them.
    pub atoms: Vec<Atom>,
    pub comparisons: usize,
    /// The atoms' forms up to multiples, with the signs that they can have at all.
    pub keys: Vec<(Form, Signs)>,
    /// The keys on which a distinction of cases can help.
    pub linking_keys: Vec<usize>,
    /// For each game whose outcomes occur, the atom nd - 0.
    pub games: BTreeMap<GameKey, usize>,
    pub links: Vec<Link>,
}

/// A threshold, with the atoms t - ncrit and nd - 0 if its game's outcomes occur.
#[derive(Clone, Debug)]
pub struct Link {
    pub threshold: Threshold,
    pub atoms: Option<[usize; 2]>,
}

impl Statement {
    pub fn new(
        law: &Law,
        claim: &Claim,
        variables: &[Declaration],
        thresholds: Vec<Threshold>,
    ) -> Result<Self> {
        let sides = claim.sides();
        let declared = check_variables(law, variables, &sides)?;
        let scene = Scene::new(law, variables, thresholds.clone(), sides.iter().copied());
        let ends = scene
            .ranges()
            .map(|(_, from, to)| (!from.is_minus_infinity()).then_some([from, to?]))
            .map(|ends| Some(ends?.map(|end| End::Given(end.clone()))));
        let mut statement = Self {
            claim: claim.clone(),
            ends: ends.collect::<Option<_>>().unwrap_or_default(),
            scene,
            atoms: Vec::new(),
            comparisons: sides.len() / 2,
            keys: Vec::new(),
            linking_keys: Vec::new(),
            games: BTreeMap::new(),
            links: Vec::new(),
        };
        for pair in sides.chunks(2) {
            statement.add_atom(pair[0].clone(), pair[1].clone());
        }
        for game in statement.games_in_claim() {
            let atom = statement.add_atom(plain(Symbol::Draw(game.0), game.1), 0.into());
            statement.games.insert(game, atom);
        }
        for threshold in thresholds {
            let GameFamily {
                parameter, k, play, ..
            } = &threshold.transition.family;
            let draws = statement.games.get(&(*play, *k)).copied();
            let atoms = draws.filter(|_| declared.contains(parameter)).map(|draws| {
                let t = Expr::Variable(parameter.clone());
                [statement.add_atom(t, threshold.name.clone()), draws]
            });
            statement.links.push(Link { threshold, atoms });
        }
        let uses = |key: &usize| {
            statement
                .atoms
                .iter()
                .filter(|atom| atom.key == *key)
                .count()
        };
        let added = statement.atoms[statement.comparisons..]
            .iter()
            .rev()
            .map(|atom| atom.key);
        statement.linking_keys = added
            .chain((0..statement.keys.len()).filter(|key| uses(key) > 1))
            .collect();
        Ok(statement)
    }

    /// Another statement with the same law and thresholds.
    pub fn with(&self, claim: &Claim, variables: &[Declaration]) -> Result<Self> {
        Self::new(
            &self.scene.law,
            claim,
            variables,
            self.scene.thresholds.clone(),
        )
    }

    /// The quantities of the game that occur in a claim or its variables.
    pub fn terms(claim: &Claim, variables: &[Declaration]) -> BTreeSet<Term> {
        let bounds = variables.iter().flat_map(Declaration::expressions);
        claim
            .sides()
            .into_iter()
            .chain(bounds)
            .flat_map(Expr::terms)
            .collect()
    }

    pub fn has_durations(claim: &Claim, variables: &[Declaration]) -> bool {
        (Self::terms(claim, variables).iter())
            .any(|term| matches!(term.symbol, Symbol::Duration(_)))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let declared = self
            .scene
            .variables
            .iter()
            .flat_map(Declaration::expressions);
        declared.chain(self.claim.sides())
    }

    /// Whether a quantity of the game occurs, be it only a threshold.
    pub fn uses_law(&self) -> bool {
        !Self::terms(&self.claim, &self.scene.variables).is_empty()
    }

    /// The box of its coordinates.
    pub fn cube(&self) -> Cell {
        Cell::unit(self.scene.ranges().count())
    }

    pub fn chart(&self) -> Chart<'_> {
        Chart {
            scene: &self.scene,
            ends: &self.ends,
            is_direct: false,
        }
    }

    /// The order of Taylor form that pays in so many dimensions.
    pub(super) fn order(cell: &Cell) -> usize {
        [0, 3, 2].get(cell.sides.len()).copied().unwrap_or(1)
    }

    /// On a box that is too wide, the search for ℓ gets nowhere. Halving is the better use of time.
    pub(in crate::kernel) fn root_boxes(cell: &Cell) -> u64 {
        40 + 8 * cell.depth as u64
    }

    /// Hands `f` a view of `cell`, and charges `effort` for the roots that it needs.
    pub fn view<T: Enclosure, U>(
        &self,
        cell: &Cell,
        bits: u32,
        effort: Effort,
        f: impl FnOnce(&View<T>) -> U,
    ) -> Result<U> {
        let axes = Vec::from_iter(0..cell.sides.len());
        let (order, boxes) = (Self::order(cell), Self::root_boxes(cell));
        let budget = &Budget::new(boxes);
        let on_box = if axes.is_empty() {
            effort
        } else {
            Effort { budget, ..effort }
        };
        let result = f(&View::new(
            self.chart(),
            cell,
            (&axes, order),
            bits,
            [on_box, effort],
        )?);
        effort
            .budget
            .spend((boxes - budget.remaining()) as usize, bits);
        Ok(result)
    }

    /// The games whose `nl`, `nw` or `nd` occurs.
    fn games_in_claim(&self) -> BTreeSet<GameKey> {
        fn collect(expr: &Expr, games: &mut BTreeSet<GameKey>) {
            if let Some((Symbol::Lose(play) | Symbol::Win(play) | Symbol::Draw(play), k)) =
                as_plain(expr)
            {
                games.insert((play, k));
            }
            expr.children().for_each(|child| collect(child, games));
        }
        let mut games = BTreeSet::new();
        let values = self.values(None);
        for side in self.claim.sides() {
            collect(&simplified(side, &values), &mut games);
        }
        games
    }

    /// The variables with values, and perhaps one more that is put at an end of its range.
    fn values(&self, face: Option<(&Name, &Expr)>) -> Vec<(Name, Expr)> {
        let mut values = Vec::new();
        for variable in &self.scene.variables {
            let value = match variable {
                Declaration::Value(binding) => Some(&binding.value),
                Declaration::Range { name, .. } => {
                    face.filter(|face| face.0 == name).map(|face| face.1)
                }
            };
            let value = value.map(|value| (variable.name().clone(), simplified(value, &values)));
            values.extend(value);
        }
        values
    }

    /// The difference of two expressions. It has no key until it is added.
    pub fn atom(&self, left: Expr, right: Expr) -> Atom {
        let form = Form::new(&(left.clone() - right.clone()), &self.values(None));
        let mut atom = Atom {
            always_defined: is_total(&left) && is_total(&right),
            possible: form.signs_of_probabilities(),
            left,
            right,
            form,
            key: 0,
            negated: false,
            faces: Vec::new(),
        };
        let zeros = self.on_faces(&atom).filter(|(.., form)| form.is_zero());
        atom.faces = zeros.map(|(axis, end, _)| (axis, end)).collect();
        atom
    }

    /// The form of a difference on each face of the unit cube: an axis, and 0 or 1 (Lemma 13).
    pub fn on_faces(&self, atom: &Atom) -> impl Iterator<Item = (usize, usize, Form)> {
        let difference = atom.left.clone() - atom.right.clone();
        let ends = self
            .scene
            .ranges()
            .enumerate()
            .flat_map(|(axis, (name, from, to))| {
                let bounds = [from].into_iter().chain(to).enumerate();
                let bounds = bounds.filter(|(_, bound)| !bound.is_minus_infinity());
                bounds.map(move |(end, bound)| (axis, end, (name, bound)))
            });
        ends.map(move |(axis, end, face)| {
            (axis, end, Form::new(&difference, &self.values(Some(face))))
        })
    }

    fn add_atom(&mut self, left: Expr, right: Expr) -> usize {
        work::spend(self.atoms.len() as u64);
        let atom = self.atom(left, right);
        let (key_form, negated) = atom.form.key();
        let key = self
            .keys
            .iter()
            .position(|key| key.0 == key_form)
            .unwrap_or_else(|| {
                self.keys.push((key_form.clone(), key_form.evident_signs()));
                self.keys.len() - 1
            });
        self.atoms.push(Atom {
            key,
            negated,
            ..atom
        });
        self.atoms.len() - 1
    }
}

/// Whether `side` has a value wherever the law is valid and the variables have values.
fn is_total(side: &Expr) -> bool {
    match side {
        Expr::Number(_) | Expr::Variable(_) => true,
        Expr::Neg(_) | Expr::Binary(Operator::Add | Operator::Sub | Operator::Mul, ..) => {
            side.children().all(is_total)
        }
        _ => as_plain(side).is_some_and(|(symbol, _)| !matches!(symbol, Symbol::Duration(_))),
    }
}

/// Each variable is declared once, before it is used.
fn check_variables(
    law: &Law,
    variables: &[Declaration],
    sides: &[&Expr],
) -> Result<BTreeSet<Name>> {
    let ranges = variables
        .iter()
        .filter(|v| matches!(v, Declaration::Range { .. }))
        .count();
    if ranges > limits::RANGES || variables.len() + sides.len() > limits::CLAIM_PARTS {
        return Err(Error::limit(format!(
            "a claim has a limit of {} ranges, and of {} variables and sides of comparisons",
            limits::RANGES,
            limits::CLAIM_PARTS
        )));
    }
    let mut declared = BTreeSet::new();
    let check =
        |expr: &Expr, declared: &BTreeSet<Name>| match expr.variables().difference(declared).next()
        {
            Some(name) => Err(no_value(name)),
            None => Ok(()),
        };
    for variable in variables {
        variable
            .expressions()
            .try_for_each(|expr| check(expr, &declared))?;
        if !declared.insert(variable.name().clone()) {
            return Err(Error::input(format!("{} is given twice", variable.name())));
        }
    }
    sides.iter().try_for_each(|side| check(side, &declared))?;
    let mut all =
        (variables.iter().flat_map(Declaration::expressions)).chain(sides.iter().copied());
    match law.variables().difference(&declared).next() {
        Some(name) if all.any(Expr::needs_law) => Err(no_value(name)),
        _ => Ok(declared),
    }
}
