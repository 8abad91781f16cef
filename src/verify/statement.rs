//! A claim with its law and variables, taken apart for the rule `enclose`.

use std::collections::{BTreeMap, BTreeSet};

use rug::Rational;

use super::form::Form;
use super::logic::Signs;
use crate::arith::Big;
use crate::expr::{
    Claim, Declaration, Expr, Name, Symbol, Term, as_plain, no_value, plain, simplified,
};
use crate::game::{Kind, Side, Span};
use crate::law::Law;
use crate::quantity::{Footprint, Scene, Thresholds};
use crate::{Error, Play, Result, limits, work};

/// A proved transition, the only one on its span.
#[derive(Clone, Debug)]
pub struct Threshold {
    pub parameter: Name,
    pub k: usize,
    pub play: Play,
    pub span: Span,
    pub kind: Kind,
    pub draws: Side,
    pub bracket: [Rational; 2],
}

/// A difference whose sign matters.
#[derive(Clone, Debug)]
pub struct Atom {
    pub left: Expr,
    pub right: Expr,
    pub form: Form,
    /// Its place in [`Statement::keys`], and whether that key has the opposite sign.
    pub key: usize,
    pub negated: bool,
    /// The signs that are left by the bounds 0 and 1 on probabilities.
    pub possible: Signs,
    /// Whether it has a value wherever the law is valid.
    pub always_defined: bool,
    /// The faces of the unit cube on which it is identically 0: an axis, and 0 or 1.
    pub faces: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub law: Law,
    pub claim: Claim,
    pub variables: Vec<Declaration>,
    pub scene: Scene,
    /// The claim's comparisons from the left, and then the differences that link them.
    pub atoms: Vec<Atom>,
    pub comparisons: usize,
    /// The atoms' forms up to multiples, with the signs that they can have at all.
    pub keys: Vec<(Form, Signs)>,
    /// The keys on which a distinction of cases can help.
    pub linking_keys: Vec<usize>,
    /// For each game whose outcomes occur, the atom nd - 0.
    pub games: BTreeMap<(Play, usize), usize>,
    /// Each threshold, with the atoms t - ncrit and nd - 0 if its game's outcomes occur.
    pub thresholds: Vec<(Threshold, Option<[usize; 2]>)>,
}

impl Statement {
    pub fn new(
        law: &Law,
        claim: &Claim,
        variables: &[Declaration],
        thresholds: &[Threshold],
    ) -> Result<Self> {
        let sides = claim.sides();
        let declared = check_variables(variables, &sides)?;
        let bindings = variables.iter().filter_map(Declaration::binding);
        let everything = sides
            .iter()
            .copied()
            .chain(variables.iter().flat_map(Declaration::expressions));
        let mut statement = Self {
            law: law.clone(),
            claim: claim.clone(),
            variables: variables.to_vec(),
            scene: Scene::new(law, bindings, everything),
            atoms: Vec::new(),
            comparisons: sides.len() / 2,
            keys: Vec::new(),
            linking_keys: Vec::new(),
            games: BTreeMap::new(),
            thresholds: Vec::new(),
        };
        for pair in sides.chunks(2) {
            statement.add_atom(pair[0].clone(), pair[1].clone());
        }
        for game in statement.games_in_claim() {
            let atom = statement.add_atom(plain(Symbol::Draw(game.0), game.1), 0.into());
            statement.games.insert(game, atom);
        }
        for threshold in thresholds {
            statement.add_threshold(threshold, declared.contains(&threshold.parameter));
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
        let thresholds = self.thresholds.iter().map(|pair| pair.0.clone());
        Self::new(&self.law, claim, variables, &Vec::from_iter(thresholds))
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

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let declared = self.variables.iter().flat_map(Declaration::expressions);
        declared.chain(self.claim.sides())
    }

    pub fn footprint(&self) -> Footprint {
        let footprint = Footprint::of(&self.law, self.expressions());
        match self.ranges().next() {
            Some(_) => footprint.on_boxes(),
            None => footprint,
        }
    }

    /// The variables that have a range, with its ends.
    pub fn ranges(&self) -> impl Iterator<Item = (&Name, &Expr, Option<&Expr>)> {
        self.variables.iter().filter_map(Declaration::range)
    }

    /// The games whose `nl`, `nw` or `nd` occurs.
    fn games_in_claim(&self) -> BTreeSet<(Play, usize)> {
        fn collect(expr: &Expr, games: &mut BTreeSet<(Play, usize)>) {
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
        for variable in &self.variables {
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
    pub(super) fn atom(&self, left: Expr, right: Expr) -> Atom {
        let form = Form::new(&(left.clone() - right.clone()), &self.values(None));
        let is_total = |side: &Expr| match side {
            Expr::Number(_) | Expr::Variable(_) => true,
            _ => as_plain(side).is_some_and(|(symbol, _)| !matches!(symbol, Symbol::Duration(_))),
        };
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

    /// The form of a difference on each face of the unit cube: an axis, and 0 or 1.
    pub(super) fn on_faces(&self, atom: &Atom) -> impl Iterator<Item = (usize, usize, Form)> {
        let difference = atom.left.clone() - atom.right.clone();
        let ends = self
            .ranges()
            .enumerate()
            .flat_map(|(axis, (name, from, to))| {
                let bounds = [from].into_iter().chain(to).enumerate();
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

    fn add_threshold(&mut self, threshold: &Threshold, has_parameter: bool) {
        let (k, play) = (threshold.k, threshold.play);
        let atoms = match self
            .games
            .get(&(play, k))
            .copied()
            .filter(|_| has_parameter)
        {
            Some(draws) => {
                let parameter = Expr::Variable(threshold.parameter.clone());
                Some([
                    self.add_atom(parameter, plain(Symbol::Threshold(play), k)),
                    draws,
                ])
            }
            None => None,
        };
        self.thresholds.push((threshold.clone(), atoms));
    }
}

impl Thresholds for Statement {
    fn enclose(&self, k: usize, play: Play, bits: u32) -> Result<Big> {
        let proved = self
            .thresholds
            .iter()
            .find(|(t, _)| (t.k, t.play) == (k, play));
        let unproved = || {
            Error::input(format!(
                "{} has no proof",
                plain(Symbol::Threshold(play), k)
            ))
        };
        Ok(super::cell::enclose(
            &proved.ok_or_else(unproved)?.0.bracket,
            bits,
        ))
    }
}

/// Each variable is declared once, before it is used.
fn check_variables(variables: &[Declaration], sides: &[&Expr]) -> Result<BTreeSet<Name>> {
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
    Ok(declared)
}
