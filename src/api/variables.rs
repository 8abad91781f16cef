//! The variables of a request: reading them, and putting them in order.

use std::collections::BTreeSet;

use crate::kernel::arith::{Big, Signed};
use crate::kernel::expr::{Elementary, Expr, Name, Symbol, evaluate};
use crate::kernel::law::Law;
use crate::kernel::{Error, Result};
use crate::language::parser::Values;
use crate::language::{Parser, missing_value, nearest};
use crate::limits;

/// The variables with these names and texts.
pub fn read_variables(
    texts: &[(impl AsRef<str>, impl AsRef<str>)],
    parser: &Parser,
) -> Result<Vec<Variable>> {
    let mut variables: Vec<Variable> = Vec::new();
    for (name, values) in texts {
        let name = parser.name(name.as_ref())?;
        if variables.iter().any(|variable| variable.name == name) {
            return Err(Error::input(format!("`{name}` is given twice"))
                .hint("give it once, with a comma list for several values"));
        }
        let values = parser
            .values(values.as_ref())
            .map_err(|error| error.within(&name))?;
        variables.push(Variable { name, values });
    }
    Ok(variables)
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub values: Values,
}

/// What some expressions need.
#[derive(Default)]
pub struct Needs {
    /// The variables that must have values.
    pub variables: BTreeSet<Name>,
    /// Those that count if they have values: a threshold uses all of its law's variables but one.
    pub optional: BTreeSet<Name>,
    pub law: bool,
}

impl Needs {
    pub fn of<'a>(expressions: impl IntoIterator<Item = &'a Expr>, law: &Law) -> Self {
        let mut needs = Self::default();
        for expression in expressions {
            needs.variables.extend(expression.variables());
            for term in expression.terms() {
                needs.law = true;
                match (term.symbol, law.variables()) {
                    (Symbol::Threshold(_), names) if names.len() < 2 => {}
                    (Symbol::Threshold(_), names) => needs.optional.extend(names),
                    (_, names) => needs.variables.extend(names),
                }
            }
        }
        needs
    }

    pub fn uses(&self, name: &Name) -> bool {
        self.variables.contains(name) || self.optional.contains(name)
    }
}

impl Variable {
    /// About the size of its step, if it has a grid with one.
    pub(super) fn step(&self) -> Option<f64> {
        match &self.values {
            Values::Grid {
                step,
                geometric: false,
                ..
            } => Some(step.rational()?.to_f64().abs()),
            _ => None,
        }
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.values {
            Values::List(list) => list.iter().map(|(_, value)| value).collect(),
            Values::Range { from, to } => {
                let ends = [from].into_iter().chain(to);
                ends.filter(|end| !end.is_minus_infinity()).collect()
            }
            Values::Grid { from, to, step, .. } => vec![from, to, step],
        }
    }

    pub fn needs(&self, law: &Law) -> Needs {
        Needs::of(self.expressions(), law)
    }

    pub fn is_range(&self) -> bool {
        matches!(self.values, Values::Range { .. })
    }
}

/// Puts each variable after those that it uses, and otherwise keeps the order.
pub fn ordered(variables: Vec<Variable>, law: &Law) -> Result<Vec<Variable>> {
    let with_needs = |variable: Variable| (variable.needs(law), variable);
    let mut waiting: Vec<_> = variables.into_iter().map(with_needs).collect();
    let mut done = Vec::new();
    while !waiting.is_empty() {
        let is_ready =
            |names: &BTreeSet<Name>| !waiting.iter().any(|(_, v)| names.contains(&v.name));
        let first =
            |test: &dyn Fn(&Needs) -> bool| waiting.iter().position(|(needs, _)| test(needs));
        let next = first(&|needs| is_ready(&needs.variables) && is_ready(&needs.optional))
            .or_else(|| first(&|needs| is_ready(&needs.variables)));
        done.push(waiting.remove(next.ok_or_else(|| circle(&waiting))?).1);
    }
    Ok(done)
}

fn circle(waiting: &[(Needs, Variable)]) -> Error {
    let is_used = |v: &Variable| {
        waiting
            .iter()
            .any(|(needs, _)| needs.variables.contains(&v.name))
    };
    let circle: Vec<_> = waiting.iter().filter(|(_, v)| is_used(v)).collect();
    let names: Vec<_> = circle
        .iter()
        .map(|(_, v)| format!("`{}`", v.name))
        .collect();
    let through_law = match circle.iter().any(|(needs, _)| needs.law) {
        true => " (quantities of the game depend on the law's variables)",
        false => "",
    };
    Error::input(match names.as_slice() {
        [name] => format!("{name} depends on itself{through_law}: give it a value that does not"),
        _ => format!(
            "{} depend on each other{through_law}: give one of them a value of its own",
            names.join(" and ")
        ),
    })
}

/// Checks that `variables` are the ones that are needed: no fewer, and no more.
pub fn check_against(variables: &[Variable], needs: &Needs) -> Result<()> {
    let is_given = |name: &&Name| variables.iter().any(|variable| variable.name == **name);
    let missing = needs.variables.iter().find(|name| !is_given(name));
    let unused = variables
        .iter()
        .map(|v| &v.name)
        .find(|name| !needs.uses(name));
    match (missing, unused) {
        (None, None) => Ok(()),
        (Some(missing), None) => Err(missing_value(missing)),
        (None, Some(unused)) => {
            Err(Error::input(format!("nothing uses the variable `{unused}`")).hint("leave it out"))
        }
        (Some(missing), Some(unused)) => Err(match nearest(unused, [&**missing]) {
            Some(_) => Error::input(format!(
                "`{missing}` has no value, and nothing uses `{unused}`"
            ))
            .hint("spell them alike"),
            None => missing_value(missing).hint(format!("and nothing uses `{unused}`")),
        }),
    }
}

/// Searches cut a range at exact numbers, so its ends must be of a size that can be typed.
pub fn check_ends(variables: &[Variable]) -> Result<()> {
    let limit = limits::DECIMAL_EXPONENT;
    let scope = Elementary::<Big> {
        bits: 64,
        values: &[],
    };
    let is_past = |end: &&Expr| {
        let size = |x: Big| x.is_nonzero().then(|| x.log_magnitude().abs());
        let size = evaluate(end, &scope).ok().and_then(size);
        size.is_some_and(|size| size * std::f64::consts::LOG10_2 > limit as f64 + 1.0)
    };
    let ranges = variables.iter().filter(|variable| variable.is_range());
    match ranges.flat_map(Variable::expressions).find(is_past) {
        None => Ok(()),
        Some(end) => Err(Error::limit(format!(
            "the end `{}` of a range is past the limit of 1e±{limit}",
            end.brief()
        ))),
    }
}

/// Checks that every grid can be counted: its bounds must not move with a range.
pub fn check_grids(variables: &[Variable], law: &Law) -> Result<()> {
    let mut moving: Vec<&Name> = Vec::new();
    for variable in variables {
        let needs = variable.needs(law);
        match moving.iter().find(|name| needs.uses(name)) {
            Some(other) if matches!(variable.values, Values::Grid { .. }) => {
                return Err(Error::input(format!(
                    "the grid of `{}` depends on `{other}`, which is not fixed",
                    variable.name
                ))
                .hint("give both a step, or neither"));
            }
            None if !variable.is_range() => {}
            _ => moving.push(&variable.name),
        }
    }
    Ok(())
}
