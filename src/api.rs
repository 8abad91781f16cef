//! The library's entry points. Numbers go in as exact text, as on the command line.

use crate::expr::{Binding, Declaration, Parser, Values};
use crate::options::jump_length;
use crate::prove::{self, TransitionQuestion};
use crate::quantity::Setting;
use crate::verify::format::Proof;
use crate::{
    Answer, Certificate, Duration, Error, FixedPoint, Law, Left, Number, Options, Outcomes, Play,
    Result, Transition,
};

/// A k-jump game on the Galton-Watson trees of a law.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    law: Law,
    k: usize,
    play: Play,
}

/// Where the draws of a family of laws begin and end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transitions {
    /// In increasing order. If the answer is complete, there is no other in the range.
    pub list: Vec<Transition>,
    /// The proof of that, if the answer is complete.
    pub certificate: Option<Certificate>,
}

/// What became of a claim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds on the whole ranges.
    Proved(Certificate),
    /// It is false where each of these variables has this exact value.
    Refuted(Vec<(String, String)>),
    /// Neither was shown.
    Undecided(Vec<Left>),
}

impl Game {
    /// The game in which a move goes 1 to `k` generations down.
    pub fn new(law: Law, k: u64, play: Play) -> Result<Self> {
        Ok(Self {
            law,
            k: jump_length(k)?,
            play,
        })
    }

    /// The probabilities that the first player loses, wins and draws. The law has no variable.
    pub fn outcomes(&self, options: &Options) -> Result<Answer<Outcomes>> {
        Setting::new(&self.law, Vec::new()).outcomes(self.k, self.play, options)
    }

    /// Every fixed point of H_k or J_k, in increasing order, in normal play with the laws of the
    /// tree automaton. The law has no variable.
    pub fn fixed_points(&self, options: &Options) -> Result<Answer<Vec<FixedPoint>>> {
        let automaton = self.play == Play::Normal;
        Setting::new(&self.law, Vec::new()).fixed_points(self.k, self.play, automaton, options)
    }

    /// The mean and the variance of the number of moves T, and P(T = n) for each n below `rounds`.
    /// The law has no variable.
    pub fn duration(&self, rounds: u64, options: &Options) -> Result<Answer<Duration>> {
        Setting::new(&self.law, Vec::new()).duration(self.k, self.play, rounds, options)
    }

    /// Every transition in the law's one variable, on a `range` such as `"1..5"`, or else wherever
    /// the law is valid.
    pub fn transitions(
        &self,
        range: Option<&str>,
        options: &Options,
    ) -> Result<Answer<Transitions>> {
        Ok(self
            .question(range)?
            .global(options, true)?
            .map(|found| Transitions {
                list: found.transitions,
                certificate: found
                    .proof
                    .map(|proof| Certificate::new(vec![Proof::Draws(proof)])),
            }))
    }

    /// Certified solutions of the equations of a transition. There may be others, and one that lies
    /// where draws already exist is no transition.
    pub fn local_transitions(
        &self,
        range: Option<&str>,
        options: &Options,
    ) -> Result<Answer<Vec<Transition>>> {
        Ok(self
            .question(range)?
            .local(options)?
            .map(|found| found.transitions))
    }

    fn question(&self, range: Option<&str>) -> Result<TransitionQuestion> {
        let parameter = self.law.variables().pop_first();
        let variables = declarations(&Vec::from_iter(parameter.as_deref().zip(range)))?;
        let setting = Setting::new(&self.law, Vec::new());
        TransitionQuestion::new(&self.law, self.k, self.play, &variables, &setting)
    }
}

/// The value of an expression such as `"H_2'(c_2)"`.
///
/// `variables` holds names with their values, such as `("lambda", "2.41")`. Each value may use the
/// variables before it.
pub fn evaluate(
    expression: &str,
    law: &Law,
    variables: &[(&str, &str)],
    options: &Options,
) -> Result<Answer<Number>> {
    let value = |variable| match variable {
        Declaration::Value(binding) => Ok(binding),
        Declaration::Range { name, .. } => {
            Err(Error::input(format!("{name} needs a value, not a range")))
        }
    };
    let bindings = declarations(variables)?
        .into_iter()
        .map(value)
        .collect::<Result<_>>()?;
    let expression = Parser::new(None).expression(expression)?;
    let answer = prove::setting(law, bindings, options).values(&[expression], options)?;
    Ok(answer.map(|mut numbers| numbers.swap_remove(0)))
}

/// Proves or refutes a claim such as `"H_2''(x) > 0"`.
///
/// `variables` holds names with their values or ranges, such as `("lambda", "2..100")` and then
/// `("x", "0..c_2")`. Each may use the variables before it.
pub fn prove(
    claim: &str,
    law: &Law,
    variables: &[(&str, &str)],
    options: &Options,
) -> Result<Verdict> {
    let claim = Parser::new(None).claim(claim)?;
    let text = |Binding { name, value }| (name.to_string(), value.to_string());
    Ok(
        match prove::prove(law, &claim, &declarations(variables)?, options)? {
            prove::Verdict::Proved(proof, _) => {
                Verdict::Proved(Certificate::new(vec![Proof::Claim(*proof)]))
            }
            prove::Verdict::Refuted(point) => {
                Verdict::Refuted(point.into_iter().map(text).collect())
            }
            prove::Verdict::Undecided(left) => Verdict::Undecided(left),
        },
    )
}

fn declarations(variables: &[(&str, &str)]) -> Result<Vec<Declaration>> {
    let parser = Parser::new(None);
    let mut declarations: Vec<Declaration> = Vec::new();
    for (name, text) in variables {
        let name = parser.name(name)?;
        if declarations.iter().any(|earlier| *earlier.name() == name) {
            return Err(Error::input(format!("{name} is given twice")));
        }
        declarations.push(match parser.values(text)? {
            Values::Range { from, to } => Declaration::Range { name, from, to },
            Values::List(mut values) if values.len() == 1 => Declaration::Value(Binding {
                name,
                value: values.swap_remove(0).1,
            }),
            _ => {
                return Err(Error::input(format!(
                    "{name} needs one value or one range, not `{text}`"
                )));
            }
        });
    }
    Ok(declarations)
}
