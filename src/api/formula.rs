//! The command `formula`.

use std::fmt;

use super::plan::Plan;
use super::request::{Freedom, Request};
use super::variables::{Needs, Variable, check_against};
use crate::kernel::Result;
use crate::kernel::arith::Big;
use crate::kernel::expr::{Declaration, Expr, Phrase};
use crate::kernel::law::Law;
use crate::language::latex::aligned;
use crate::language::symbolic::{Expanded, Listing};
use crate::search::Answer;

const VALIDITY_BITS: u32 = 256;

/// When a formula gives names to its shared parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Naming {
    /// Whenever that makes it shorter.
    Always,
    /// Never. A formula that is too long for one piece is an error.
    Never,
    /// If it has more symbols than this in one piece.
    Above(usize),
}

impl Naming {
    /// With as many symbols in one piece as a person can read.
    pub const READABLE: Self = Self::Above(80);
    /// With as many as a program can parse.
    pub const PARSABLE: Self = Self::Above(20_000);
}

/// An exact formula. It displays as equations, one a line.
pub struct Formula {
    pub(crate) expression: Expr,
    values: Vec<(Expr, Expr)>,
    pub(crate) listing: Listing,
    /// What the symbols that have no formula mean.
    legend: Vec<Phrase>,
}

impl Formula {
    /// The values of the variables, the named parts, and then the expression itself.
    fn equations(&self) -> Vec<(Expr, Expr)> {
        let result = (self.expression.clone(), self.listing.result.clone());
        [&self.values[..], &self.listing.definitions, &[result]].concat()
    }

    /// The same equations in LaTeX, broken to fit the page.
    pub fn latex(&self) -> String {
        aligned(&self.equations())
    }

    /// The sentence that follows those in a manuscript, if some symbols have no formula.
    pub(crate) fn latex_legend(&self) -> Option<String> {
        let all = Phrase::joined(self.legend.iter().cloned(), ", and ");
        (!all.is_empty()).then(|| format!("Here {}.", all.latex()))
    }

    /// Python text for SymPy.
    pub fn sympy(&self) -> String {
        self.listing.sympy()
    }

    /// Text for Mathematica.
    pub fn mathematica(&self) -> String {
        self.listing.mathematica()
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines = self
            .equations()
            .into_iter()
            .map(|(x, y)| format!("{x} = {y}"));
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

impl Request {
    /// The exact formula of an expression such as `"H_2''(x)"`, in which a variable needs no value.
    /// With `general`, G stays a symbol. The notes say what the symbols mean.
    pub fn formula(
        &self,
        expression: &str,
        general: bool,
        naming: Naming,
    ) -> Result<Plan<Formula>> {
        let (mut outline, all) = self.for_distinct(Freedom::Symbols, &[expression])?;
        // Without the default law, its variables must have another use.
        for sheet in outline.sheets.iter().filter(|_| general) {
            let expressions = sheet.variables.iter().flat_map(Variable::expressions);
            let optional = expressions
                .chain(&all[sheet.index])
                .flat_map(Expr::variables)
                .collect();
            check_against(
                &sheet.variables,
                &Needs {
                    optional,
                    ..Needs::default()
                },
            )?;
            outline.law = None;
        }
        Ok(outline.plan(move |case| {
            let (expression, variables) =
                (all[case.sheet.index][0].clone(), &case.point.declarations);
            let values = variables.iter().flat_map(Declaration::expressions);
            let uses_law = values
                .chain([&expression])
                .any(|part| !part.terms().is_empty());
            let law = (uses_law && !general).then_some(&case.sheet.law);
            law.map_or(Ok(()), |law| check_law(&law.with_values(variables)))?;
            let bindings =
                Vec::from_iter(variables.iter().filter_map(Declaration::binding).cloned());
            let expanded = Expanded::new(&expression, law, &bindings)?;
            let listing = match naming {
                Naming::Always => expanded.named(),
                Naming::Above(room) if !expanded.fits(room) => expanded.named(),
                _ => expanded.whole()?,
            };
            let values = bindings
                .into_iter()
                .map(|b| (Expr::Variable(b.name), b.value))
                .collect();
            let mut answer = Answer::new(
                Formula {
                    expression,
                    values,
                    listing,
                    legend: expanded.legend(),
                },
                Vec::new(),
            );
            answer.notes = answer.value.legend.iter().map(Phrase::to_string).collect();
            Ok(answer)
        }))
    }
}

/// Refuses a law that is valid for no values of the variables that stay symbols.
fn check_law(law: &Law) -> Result<()> {
    let unknown = |name| (name, Big::unknown_at(VALIDITY_BITS));
    let values: Vec<_> = law.variables().into_iter().map(unknown).collect();
    law.check(&values, VALIDITY_BITS).map(drop)
}
