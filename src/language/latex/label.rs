//! Labels and captions: the only texts that a user gives as TeX.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::text::{escape, symbol};
use crate::kernel::expr::brief;
use crate::kernel::{Error, Result, limits};

/// TeX for a line of text, in which braces and dollar signs are balanced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tex {
    typed: String,
    tex: String,
}

/// Each character or command, as far as its first letter.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let count = if rest.starts_with('\\') { 2 } else { 1 };
        let token;
        (token, rest) = rest.split_at(rest.chars().take(count).map(char::len_utf8).sum());
        Some(token).filter(|token| !token.is_empty())
    })
}

/// Whether it has no dollar sign, but something that needs one.
fn is_bare_mathematics(text: &str) -> bool {
    let is_command = |rest: &str| {
        let is_for_text = ["text", "emph", "cite", "ref"]
            .iter()
            .any(|name| rest.starts_with(name));
        rest.bytes().take(2).filter(u8::is_ascii_alphabetic).count() == 2 && !is_for_text
    };
    tokens(text).all(|token| !matches!(token, "$" | r"\("))
        && (tokens(text).any(|token| matches!(token, "_" | "^"))
            || text.split('\\').skip(1).any(is_command))
}

impl Tex {
    /// A label. One that has a script or a symbol and no dollar sign, such as `\ell_2`, is all mathematics.
    pub fn label(typed: &str) -> Result<Self> {
        let mut label = Self::parse(typed)?;
        if is_bare_mathematics(typed) {
            label.tex = Self::parse(&format!("${typed}$"))?.tex;
        }
        Ok(label)
    }

    /// TeX as it is typed, except that `%`, `&`, `#` and Greek letters stand for themselves.
    pub fn parse(typed: &str) -> Result<Self> {
        let bad = |cause| Error::input(format!("the TeX `{}` {cause}", brief(typed)));
        let (mut tex, mut is_math, mut groups) = (String::new(), false, Vec::new());
        for token in tokens(typed) {
            let c = token.chars().next().unwrap_or_default();
            match (token, symbol(c)) {
                ("\\", _) => return Err(bad("ends in a backslash")),
                ("$" | r"\(" | r"\)", _) => (is_math, tex) = (!is_math, tex + "$"),
                ("%" | "&" | "#", _) => tex += &escape(token),
                (_, Some(sign)) if is_math && !c.is_ascii() => tex += &format!("{sign} "),
                (_, Some(_)) if !is_math => tex += &escape(token),
                _ => tex += &token.replace(char::is_control, " "),
            }
            match token {
                "{" if groups.len() == limits::NESTING => return Err(bad("has too many braces")),
                "{" => groups.push(is_math),
                "}" if groups.pop() != Some(is_math) => {
                    return Err(bad("has a `}` that closes nothing"));
                }
                _ => {}
            }
        }
        match (groups.is_empty(), is_math) {
            (false, _) => Err(bad("has a `{` that is not closed")),
            (_, true) => {
                Err(bad("has a `$` that is not closed").hint(r"write `\$` for a dollar sign"))
            }
            _ => Ok(Self {
                typed: typed.into(),
                tex,
            }),
        }
    }

    /// Text that stays text.
    pub fn plain(text: &str) -> Self {
        let (typed, tex) = (text.into(), escape(text));
        Self { typed, tex }
    }

    pub(crate) fn names_k(&self) -> bool {
        self.typed.contains("{k}")
    }

    /// With `k` for `{k}`. The braces stay, as they may hold a script.
    pub(crate) fn for_k(&self, k: &str) -> String {
        self.tex.replace("{k}", &format!("{{{k}}}"))
    }

    /// The same where there may be no k.
    pub(crate) fn for_some_k(&self, k: Option<usize>) -> String {
        k.map_or_else(|| self.tex.clone(), |k| self.for_k(&k.to_string()))
    }

    /// The same for a format that does not know TeX.
    pub(crate) fn typed_for_k(&self, k: &str) -> String {
        match self.typed.contains(['$', '\\']) {
            true => self.typed.replace("{k}", &format!("{{{k}}}")),
            false => self.typed.replace("{k}", k),
        }
    }
}

impl fmt::Display for Tex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.tex)
    }
}

/// The label of each of some texts, or of none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Labels(Vec<(String, Tex)>);

impl Labels {
    /// `labels` are the values of this `setting`.
    pub fn new(setting: &str, labels: &[Tex], texts: &[String]) -> Result<Self> {
        if !labels.is_empty() && labels.len() != texts.len() {
            let (given, needed) = (labels.len(), texts.len());
            let message =
                format!("the setting `{setting}` is given {given} and not {needed} times");
            return Err(
                Error::input(message).hint("give one label for each expression, in their order")
            );
        }
        Ok(Self(texts.iter().cloned().zip(labels.to_vec()).collect()))
    }

    pub fn of(&self, text: &str) -> Option<&Tex> {
        self.0
            .iter()
            .find(|entry| entry.0 == text)
            .map(|entry| &entry.1)
    }
}

#[cfg(test)]
mod tests {
    use super::Tex;

    #[test]
    fn a_label_is_text_unless_it_needs_mathematics() {
        for (typed, expected) in [
            ("{k}-jump draws", "{10}-jump draws"),
            (r"\ell_{k}", r"$\ell_{10}$"),
            (r"mis\`ere \textbf{play}", r"mis\`ere \textbf{play}"),
            (
                r"50% & \(λ ≤ 2\), λ",
                r"50\% \& $\lambda  \le  2$, $\lambda$",
            ),
            ("P(T > n), $|x| < 1$", "P(T $>$ n), $|x| < 1$"),
            (r"\$5 a\_b", r"\$5 a\_b"),
        ] {
            assert_eq!(Tex::label(typed).unwrap().for_k("10"), expected);
        }
        for typed in ["$x", "{", "}{", "x\\", "${x$}"] {
            assert!(Tex::label(typed).is_err(), "{typed}");
        }
    }
}
