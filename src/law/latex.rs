//! Laws as LaTeX mathematics.

use std::fmt::Display;

use super::{Family, Law};
use crate::expr::Expr;

impl Law {
    pub(crate) fn latex(&self) -> String {
        self.family().latex()
    }
}

fn pairs(pairs: impl Iterator<Item = (impl Display, String)>) -> String {
    let texts: Vec<_> = pairs.map(|(a, b)| format!(r"{a}\colon {b}")).collect();
    texts.join(r",\; ")
}

impl Family {
    fn latex(&self) -> String {
        let both = |x: &Expr, y: &Expr| format!("{}, {}", x.latex(), y.latex());
        let (name, inside) = match self {
            Self::Poisson(mean) => ("Poisson", mean.latex()),
            Self::Binomial(n, p) => ("Binomial", both(n, p)),
            Self::Geometric(p) => ("Geometric", p.latex()),
            Self::NegativeBinomial(r, p) => ("NegBinomial", both(r, p)),
            Self::Binary(t) => ("Binary", t.latex()),
            Self::Pmf(entries) => ("pmf", pairs(entries.iter().map(|(n, w)| (n, w.latex())))),
            Self::Mix(parts) => (
                "mix",
                pairs(parts.iter().map(|(w, x)| (w.latex(), x.latex()))),
            ),
            Self::Pgf(g) => ("pgf", g.latex()),
        };
        format!(r"\mathrm{{{name}}}\left({inside}\right)")
    }
}
