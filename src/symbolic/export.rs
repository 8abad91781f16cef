//! Formulas for LaTeX, SymPy and Mathematica.
//!
//! The last two have our rules of precedence, so only the leaves and the calls are respelled.

use rug::Rational;

use super::Listing;
use crate::expr::{Expr, Function};

#[derive(Clone, Copy, PartialEq)]
enum System {
    Sympy,
    Mathematica,
}

impl Listing {
    /// What `sympy.sympify` reads as one expression or, if there are names, as the pair of
    /// definitions and results that `sympy.cse` returns.
    pub fn sympy(&self) -> String {
        let text = |expr: &Expr| System::Sympy.text(expr).replace('^', "**");
        let line = |(name, value): &(Expr, Expr)| format!("  ({}, {}),\n", text(name), text(value));
        let definitions: String = self.definitions.iter().map(line).collect();
        match definitions.is_empty() {
            true => text(&self.result),
            false => format!("([\n{definitions}], [{}])", text(&self.result)),
        }
    }

    /// One expression, which is a `Module` if there are names.
    pub fn mathematica(&self) -> String {
        let text = |expr: &Expr| System::Mathematica.text(expr);
        let line = |(name, value): &(Expr, Expr)| format!("  {} = {};\n", text(name), text(value));
        let definitions: String = self.definitions.iter().map(line).collect();
        let (stem, result) = (&self.stem, text(&self.result));
        match definitions.is_empty() {
            true => result,
            false => format!("Module[{{{stem}}},\n{definitions}  {result}]"),
        }
    }
}

/// Equations, one a line, for the package amsmath.
pub fn aligned<'a>(equations: impl Iterator<Item = &'a (Expr, Expr)>) -> String {
    let line = |(x, y): &(Expr, Expr)| format!("  {} &= {}", x.latex(), y.latex());
    let lines = equations.map(line).collect::<Vec<_>>().join(" \\\\\n");
    format!("\\begin{{align*}}\n{lines}\n\\end{{align*}}")
}

impl System {
    fn text(self, expr: &Expr) -> String {
        self.respelled(expr).to_string()
    }

    /// The same arithmetic, on variables whose names are the system's text for everything else.
    fn respelled(self, expr: &Expr) -> Expr {
        let list = |args: &[Expr]| -> String {
            let args: Vec<_> = args.iter().map(|arg| self.text(arg)).collect();
            args.join(", ")
        };
        Expr::variable(&match expr {
            Expr::Number(value) => return fraction(value),
            Expr::E => "E".into(),
            Expr::Pi if self == Self::Sympy => "pi".into(),
            Expr::Pi => "Pi".into(),
            Expr::Variable(name) => self.symbol(name),
            Expr::Term(centre, args) if args.is_empty() => self.symbol(&centre.to_string()),
            Expr::Term(g, args) => self.generating(g.primes, &list(args)),
            Expr::Call(function, args) => self.call(*function, &list(args)),
            _ => return expr.map_children(&mut |child| self.respelled(child)),
        })
    }

    fn call(self, function: Function, args: &str) -> String {
        let (sympy, mathematica) = match function {
            Function::Exp => ("exp", "Exp"),
            Function::Log => ("log", "Log"),
            Function::Sqrt => ("sqrt", "Sqrt"),
            Function::Abs => ("Abs", "Abs"),
            Function::Min => ("Min", "Min"),
            Function::Max => ("Max", "Max"),
        };
        match self {
            Self::Sympy => format!("{sympy}({args})"),
            Self::Mathematica => format!("{mathematica}[{args}]"),
        }
    }

    fn generating(self, order: usize, arg: &str) -> String {
        match (self, order) {
            (Self::Sympy, 0) => format!("G({arg})"),
            (Self::Sympy, _) => format!("Subs(Derivative(G(s), (s, {order})), s, {arg})"),
            (Self::Mathematica, 0) => format!("G[{arg}]"),
            (Self::Mathematica, _) => format!("Derivative[{order}][G][{arg}]"),
        }
    }

    /// A spelling of a variable that the system cannot take for a keyword or a name of its own.
    fn symbol(self, name: &str) -> String {
        let is_index = |text: &str| text.bytes().all(|b| b.is_ascii_digit() || b == b'_');
        match self {
            Self::Sympy => match name.strip_prefix(|c: char| c.is_ascii_lowercase()) {
                Some(rest) if is_index(rest) => name.into(),
                _ => format!("Symbol('{name}')"),
            },
            Self::Mathematica => match name.split_once('_') {
                Some((stem, index)) if index.parse::<u64>().is_ok() => {
                    format!("{}[{index}]", self.symbol(stem))
                }
                _ if name.starts_with(char::is_uppercase) => format!("{name}$").replace('_', "$"),
                _ => name.replace('_', "$"),
            },
        }
    }
}

/// Both systems would read a decimal as a machine number.
fn fraction(value: &Rational) -> Expr {
    let mut fraction = Expr::variable(&value.numer().as_abs().to_string());
    if value.is_negative() {
        fraction = -fraction;
    }
    match value.is_integer() {
        true => fraction,
        false => fraction / Expr::variable(&value.denom().to_string()),
    }
}
