//! Sets the TeX of labels: all that kjump writes itself, and the commonest commands.

use std::iter::Peekable;
use std::str::Chars;

use super::text::{RULE, SIZE, Text};
use crate::kernel::{Error, Result};
use crate::language::latex::Tex;

const SCRIPT: f32 = 0.72;
/// Unicode's mathematical italic Greek letters, from U+1D6FC on.
const GREEK: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi \
    omicron pi rho varsigma sigma tau upsilon varphi chi psi omega partial epsilon vartheta varkappa phi";
/// Characters, with their commands.
const SIGNS: &str = "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ℓell ∞infty ∂partial ⋅cdot ×times \
    ±pm ≤le ≤leq ≥ge ≥geq ≠ne ≠neq ≈approx ∈in →to ⇒Rightarrow |mid *ast …dots …ldots \\textbackslash \
    ^textasciicircum ~textasciitilde";
const ACCENTS: &str = "ˆhat ˜tilde ¯bar ¯overline `` ´' ¨\" ˆ^ ˜~";
const BLACKBOARD: &str = "𝔼E ℕN ℙP ℝR";
const OPERATORS: [&str; 8] = ["exp", "log", "ln", "min", "max", "sup", "inf", "Pr"];

fn character(table: &str, name: &str) -> Option<char> {
    table
        .split(' ')
        .find_map(|entry| entry.strip_suffix(name)?.parse().ok())
}

fn italic(letter: char) -> char {
    let from = |first: u32, a: char| char::from_u32(first + u32::from(letter) - u32::from(a));
    let italic = match letter {
        'h' => Some('ℎ'),
        'a'..='z' => from(0x1D44E, 'a'),
        'A'..='Z' => from(0x1D434, 'A'),
        _ => None,
    };
    italic.unwrap_or(letter)
}

#[derive(Clone, Copy, Default)]
struct Mode {
    is_math: bool,
    is_italic: bool,
    is_script: bool,
}

/// It recurses as deep as the braces go, which the nesting of expressions and of labels bounds.
struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    mode: Mode,
    /// Whether a sign would now stand between two operands.
    follows_operand: bool,
    /// The first command or character that it could not set.
    unknown: Option<String>,
}

impl Text {
    /// A line of text, with mathematics between dollar signs.
    pub fn new(tex: &str) -> Self {
        Reader::new(tex).list('}')
    }

    pub fn math(math: &str) -> Self {
        Self::new(&format!("${math}$"))
    }
}

/// Refuses a label that would not be shown as TeX shows it.
pub fn check(label: &Tex) -> Result<()> {
    let tex = label.to_string();
    let mut reader = Reader::new(&tex);
    reader.list('}');
    reader.unknown.map_or(Ok(()), |unknown| {
        let error = Error::input(format!(
            "kjump cannot set `{unknown}` in a figure of its own"
        ));
        Err(error.hint("write the figure to a file that ends in .tex, and LaTeX will"))
    })
}

impl<'a> Reader<'a> {
    fn new(tex: &'a str) -> Self {
        let (mode, follows_operand, unknown) = Default::default();
        Self {
            rest: tex.chars().peekable(),
            mode,
            follows_operand,
            unknown,
        }
    }

    fn is_at(&self, command: &str) -> bool {
        self.rest.clone().take(command.len()).eq(command.chars())
    }

    fn within(
        &mut self,
        change: impl FnOnce(&mut Mode),
        read: impl FnOnce(&mut Self) -> Text,
    ) -> Text {
        let outer = self.mode;
        change(&mut self.mode);
        let text = read(self);
        self.mode = outer;
        text
    }

    /// Everything up to `end` or a `\right`, with subscripts and superscripts.
    fn list(&mut self, end: char) -> Text {
        let (mut text, mut nucleus_end) = (Text::default(), 0.0);
        self.follows_operand = false;
        while !(self.mode.is_math && self.is_at(r"\right"))
            && let Some(next) = self.rest.next().filter(|&c| c != end)
        {
            match (next, self.mode.is_math) {
                (' ', true) if self.mode.is_italic => {}
                ('_', true) => text.put(self.script(), nucleus_end, 0.2 * SIZE),
                ('^' | '\'', true) => {
                    let (raised, y) = match next {
                        '^' => (self.script(), -0.42 * SIZE),
                        _ => (self.glyph('′'), 0.0),
                    };
                    let x = nucleus_end + RULE / 2.0;
                    nucleus_end += raised.width;
                    text.put(raised, x, y);
                }
                _ => {
                    text = text.then(self.atom(next));
                    nucleus_end = text.width;
                }
            }
        }
        self.follows_operand = true;
        text
    }

    fn argument(&mut self) -> Text {
        self.follows_operand = false;
        let first = self.rest.find(|&c| c != ' ');
        first.map_or_else(Text::default, |first| self.atom(first))
    }

    fn script(&mut self) -> Text {
        (self.within(|mode| mode.is_script = true, Self::argument)).scaled(SCRIPT, SCRIPT)
    }

    fn atom(&mut self, first: char) -> Text {
        match first {
            '{' => self.list('}'),
            '$' => self.within(
                |mode| (mode.is_math, mode.is_italic) = (true, true),
                |own| own.list('$'),
            ),
            '\\' => self.command(),
            '~' => self.glyph(' '),
            '-' if self.mode.is_math => self.spaced('−'),
            '-' if self.rest.next_if_eq(&'-').is_some() => self.glyph('–'),
            _ if self.mode.is_italic => self.spaced(italic(first)),
            _ => self.spaced(first),
        }
    }

    /// A character that the font lacks shows as `?`.
    fn glyph(&mut self, character: char) -> Text {
        Text::glyph(character).unwrap_or_else(|| self.lacks(character.into()))
    }

    fn lacks(&mut self, unknown: String) -> Text {
        self.unknown.get_or_insert(unknown);
        Text::glyph('?').unwrap_or_default()
    }

    /// With the room that mathematics leaves around it.
    fn spaced(&mut self, character: char) -> Text {
        let is_operation = "+−×⋅±".contains(character);
        let (before, after) = match character {
            _ if !self.mode.is_math || self.mode.is_script => (0.0, 0.0),
            _ if "=<>≤≥≠≈∈→⇒".contains(character) => (0.27, 0.27),
            _ if is_operation && self.follows_operand => (0.23, 0.23),
            ',' | ';' => (0.0, 0.22),
            _ => (0.0, 0.0),
        };
        self.follows_operand = after == 0.0 && !is_operation && !"([".contains(character);
        Text::space(before)
            .then(self.glyph(character))
            .then(Text::space(after))
    }

    fn command(&mut self) -> Text {
        let mut name = String::from_iter(std::iter::from_fn(|| {
            self.rest.next_if(char::is_ascii_alphabetic)
        }));
        match name.is_empty() {
            true => name.extend(self.rest.next()),
            false => _ = self.rest.next_if_eq(&' '),
        }
        let mut in_font = |is_math, is_italic| {
            self.within(
                |mode| (mode.is_math, mode.is_italic) = (is_math, is_italic),
                Self::argument,
            )
        };
        match name.as_str() {
            "mathrm" | "operatorname" => in_font(true, false),
            "mathit" => in_font(true, true),
            "text" | "textrm" | "mbox" => in_font(false, false),
            "textit" | "emph" => in_font(false, true),
            "," => Text::space(0.12),
            ";" | " " => Text::space(0.25),
            "quad" => Text::space(1.0),
            "big" | "bigl" | "bigr" | "Big" | "Bigl" | "Bigr" | "!" => Text::default(),
            "frac" | "tfrac" => Text::fraction(self.argument(), self.argument()),
            "sqrt" => Text::root(self.argument()),
            "mid" => Text::space(0.27)
                .then(self.glyph('|'))
                .then(Text::space(0.27)),
            "left" => {
                let (open, inside) = (self.argument(), self.list('}'));
                self.rest.nth(r"\right".len() - 1);
                let (close, extent) = (self.argument(), inside.extent());
                (open.stretched(extent).then(inside)).then(close.stretched(extent))
            }
            "mathbb" => {
                let letter = String::from_iter(self.rest.find(|c| !" {".contains(*c)));
                self.rest.next_if_eq(&'}');
                match character(BLACKBOARD, &letter) {
                    Some(letter) => self.spaced(letter),
                    None => self.lacks(format!(r"\mathbb{{{letter}}}")),
                }
            }
            name if OPERATORS.contains(&name) => {
                let gap = if self.is_at("(") || self.is_at(r"\left") {
                    0.0
                } else {
                    0.17
                };
                Text::new(name).then(Text::space(gap))
            }
            name => self.symbol(name),
        }
    }

    /// A command that stands for a character, or that puts one on its argument.
    fn symbol(&mut self, name: &str) -> Text {
        if let Some(accent) = character(ACCENTS, name) {
            return self.argument().accented(self.glyph(accent));
        }
        let greek = || {
            Some(
                GREEK
                    .split_whitespace()
                    .zip('𝛼'..)
                    .find(|greek| greek.0 == name)?
                    .1,
            )
        };
        let quoted = || name.parse().ok().filter(|c| "#$%&_{}".contains(*c));
        match character(SIGNS, name).or_else(greek).or_else(quoted) {
            Some(character) => self.spaced(character),
            None => self.lacks(format!(r"\{name}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{ACCENTS, BLACKBOARD, GREEK, SIGNS, Text, check};
    use crate::language::latex::Tex;

    #[test]
    fn the_font_has_each_character_of_the_tables() {
        let entries = [SIGNS, ACCENTS, BLACKBOARD]
            .into_iter()
            .flat_map(str::split_whitespace);
        let signs = entries.filter_map(|entry| entry.chars().next());
        for character in signs.chain(('𝛼'..).take(GREEK.split_whitespace().count())) {
            assert!(Text::glyph(character).is_some(), "{character}");
        }
    }

    #[test]
    fn what_cannot_be_set_is_named() {
        let checked = |tex| check(&Tex::label(tex).unwrap()).map_err(|error| error.to_string());
        assert_eq!(
            checked(r"misère $\mathbb{P}(T \le \hat\lambda_c)$, 5% \`e"),
            Ok(())
        );
        for (tex, unknown) in [(r"$\nl_2$", r"`\nl`"), ("☃", "`☃`"), (r"\mathbb{Q}", "Q")] {
            assert!(checked(tex).unwrap_err().contains(unknown), "{tex}");
        }
    }
}
