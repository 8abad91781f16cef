//! Writes the definitions and the variables of a proof, and reads its texts by them.

use std::sync::Arc;

use super::format::{Exact, Function, Setting, Variable};
use crate::kernel::expr::{
    Binding, Claim, Declaration, Definition, EXTREMES, Expr, Grammar, Name, Names, expected,
    may_be_defined, meaning, shown,
};
use crate::kernel::{Result, limits};

impl From<&Declaration> for Variable {
    fn from(variable: &Declaration) -> Self {
        let name = variable.name().to_string();
        match variable {
            Declaration::Value(binding) => Self::Value {
                name,
                value: binding.value.to_string(),
            },
            Declaration::Range { from, to, .. } => Self::Range {
                name,
                from: from.to_string(),
                to: to.as_ref().map_or(Exact::INFINITY.into(), Expr::to_string),
            },
        }
    }
}

impl From<&Definition> for Function {
    fn from(definition: &Definition) -> Self {
        let parameters = definition.parameters.iter().map(|name| shown(name).into());
        Self {
            name: definition.name.to_string(),
            parameters: parameters.collect(),
            value: definition.value.to_string(),
        }
    }
}

impl Variable {
    fn name(&self) -> &str {
        let (Self::Value { name, .. } | Self::Range { name, .. }) = self;
        name
    }
}

/// The name of a variable, a definition or a parameter.
pub fn read_name(text: &str) -> Result<Name> {
    let name = Grammar::read(text, Grammar::variable)?;
    // Otherwise the other texts would not know that it is declared.
    (name == text)
        .then_some(name)
        .ok_or_else(|| expected("a name without spaces"))
}

impl Setting {
    fn declares(&self, name: &str) -> bool {
        self.variables.iter().any(|one| one.name() == name)
    }

    /// Hands `read` what the names in the proof's texts stand for.
    fn with_names<T>(&self, read: impl FnOnce(Names) -> Result<T>) -> Result<T> {
        let is_variable = |name: &str| self.declares(name);
        let (names, mut definitions) = (Names::of_variables(&is_variable), Vec::new());
        let (count, most) = (self.definitions.len(), limits::DEFINITIONS);
        limits::within("the number of definitions", count as u64, 0, most as u64)?;
        for function in &self.definitions {
            let (name, parameters) = self.head(function)?;
            let inside = Names {
                definitions: &definitions,
                parameters: &parameters,
                ..names
            };
            let value = Grammar::read_among(inside, &function.value, Grammar::sum)?;
            let (nodes, most) = (value.nodes() as u64, limits::DEFINED_NODES as u64);
            limits::within("the size of a definition", nodes, 0, most)?;
            definitions.push(Arc::new(Definition::new(name, parameters, value)));
        }
        read(Names {
            definitions: &definitions,
            ..names
        })
    }

    /// The name of a `function`, and those of its parameters.
    fn head(&self, function: &Function) -> Result<(Name, Vec<Name>)> {
        let Function {
            name, parameters, ..
        } = function;
        let (count, most) = (parameters.len(), limits::PARAMETERS);
        limits::within("the number of parameters", count as u64, 1, most as u64)?;
        let defined = |name: &str| {
            self.definitions
                .iter()
                .filter(|one| one.name == name)
                .count()
        };
        let mut locals = Vec::new();
        for parameter in parameters {
            let local = Definition::local(name, &read_name(parameter)?);
            if !may_be_defined(parameter) || defined(parameter) > 0 || locals.contains(&local) {
                return Err(expected("another name for a parameter"));
            }
            locals.push(local);
        }
        let is_free = may_be_defined(name) && meaning(&EXTREMES, name).is_none();
        match is_free && defined(name) == 1 && !self.declares(name) {
            true => Ok((read_name(name)?, locals)),
            false => Err(expected("another name for a definition")),
        }
    }

    pub fn expression(&self, text: &str) -> Result<Expr> {
        self.with_names(|names| Grammar::read_among(names, text, Grammar::sum))
    }

    pub fn claim(&self, text: &str) -> Result<Claim> {
        self.with_names(|names| Grammar::read_among(names, text, Grammar::claim))
    }

    pub fn declarations(&self) -> Result<Vec<Declaration>> {
        self.with_names(|names| self.variables.iter().map(|one| one.read(names)).collect())
    }
}

impl Variable {
    fn read(&self, names: Names) -> Result<Declaration> {
        let name = read_name(self.name())?;
        let read = |text| Grammar::read_among(names, text, Grammar::sum);
        Ok(match self {
            Self::Value { value, .. } => Declaration::Value(Binding {
                name,
                value: read(value)?,
            }),
            Self::Range { from, to, .. } => Declaration::Range {
                name,
                from: match from == Exact::MINUS_INFINITY {
                    true => Expr::minus_infinity(),
                    false => read(from)?,
                },
                to: (to != Exact::INFINITY).then(|| read(to)).transpose()?,
            },
        })
    }
}
