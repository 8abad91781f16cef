//! What all commands take, and every check of it that needs no computing.

use std::collections::HashSet;
use std::sync::Arc;

use super::plan::{Outline, Progress};
use super::variables::{
    Needs, Variable, check_against, check_ends, check_grids, ordered, read_variables,
};
use crate::kernel::expr::{Expr, brief};
use crate::kernel::law::{Family, Law};
use crate::kernel::{Cancel, Error, Play, Result};
use crate::language::Parser;
use crate::limits;
use crate::search::{Call, Footprint, Options};

const DEFAULT_K: u64 = 2;

/// A law, jumps, games and variables, with the means to work on them.
///
/// Each command is a method, which checks the request and gives a [`Plan`](crate::Plan). Every plan
/// has its own threads and its own store of proofs.
///
/// ```
/// let request = kjump::Request::new().k(1..=2).over("lambda", "2..3:1");
/// let table = request.outcomes()?.run()?;
/// assert_eq!(table.rows.len(), 4);
/// assert!(table.rows[0].1.value.draw.is_zero());
/// # Ok::<(), kjump::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Request {
    law: Option<Law>,
    ks: Option<Vec<u64>>,
    pub(crate) plays: Vec<Play>,
    definitions: Vec<String>,
    variables: Vec<(String, String)>,
    /// The variable of a limit, and the place that it tends to.
    tending: Option<(String, String)>,
    pub(crate) options: Options,
    threads: Option<u64>,
    pub(crate) cancel: Cancel,
    pub(crate) progress: Option<Progress>,
    /// That of several plans which are parts of one call.
    call: Option<Arc<Call>>,
}

/// How much a command lets its variables move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freedom {
    /// Every variable has a value or a grid.
    Points,
    /// A variable may also have a range.
    Ranges,
    /// A variable of the law may also have nothing at all.
    Open,
    /// Every variable has a value or a grid, or stays a symbol.
    Symbols,
}

impl Request {
    /// The law `poisson(lambda)`, k = 2 and normal play, to 15 digits and on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the offspring law.
    pub fn law(mut self, law: Law) -> Self {
        self.law = Some(law);
        self
    }

    /// Sets the lengths of the longest jump, for which `k` stands in every text.
    pub fn k(mut self, all: impl IntoIterator<Item = u64>) -> Self {
        // One more than can be valid and distinct is enough for the error.
        self.ks = Some(all.into_iter().take(limits::K as usize + 1).collect());
        self
    }

    /// Sets the games, for the commands that take no expressions.
    pub fn games(mut self, plays: impl IntoIterator<Item = Play>) -> Self {
        self.plays = plays.into_iter().collect();
        self
    }

    /// Defines a function or a constant, as in `"E(x) = 1 - G(1 - x)"`. It may use those before it.
    pub fn define(mut self, definition: &str) -> Self {
        self.definitions.push(definition.into());
        self
    }

    /// Gives a variable a value such as `"c_2/2"`, or a list such as `"1,2"`.
    pub fn at(self, name: &str, values: &str) -> Self {
        self.over(name, values)
    }

    /// Gives a variable a range such as `"0..c_2"`, or a grid such as `"1..5:0.5"` or `"1..64:*2"`.
    pub fn over(mut self, name: &str, values: &str) -> Self {
        self.variables.push((name.into(), values.into()));
        self
    }

    /// Sets the digits and the budgets.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Sets the number of threads.
    pub fn threads(mut self, threads: u64) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Lets `cancel` stop the work.
    pub fn cancel(mut self, cancel: &Cancel) -> Self {
        self.cancel = cancel.clone();
        self
    }

    /// Has `show` called now and then, with the number of cases that are done and of all.
    pub fn progress(mut self, show: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(show));
        self
    }

    pub(super) fn tending(&self, variable: &str, place: &str) -> Self {
        Self {
            tending: Some((variable.into(), place.into())),
            ..self.clone()
        }
    }

    fn parser(&self, k: usize, law: Option<&Law>) -> Result<Parser> {
        let variables = self.variables.iter().chain(&self.tending);
        let parser = Parser::new(Some(k)).declaring(variables.map(|(name, _)| name.as_str()));
        let of_law = Vec::from_iter(law.into_iter().flat_map(Law::variables));
        parser.defining(&self.definitions, &of_law)
    }

    /// The parser for the text of its law.
    pub(crate) fn law_parser(&self) -> Result<Parser> {
        self.parser(self.jumps()?.first().copied().unwrap_or(1), None)
    }

    /// A law that was read without the definitions may still name their constants.
    fn defined_law(&self) -> Result<Law> {
        let (law, parser) = (self.chosen_law(), self.law_parser()?);
        let mut names = law.variables().into_iter();
        match names.any(|name| parser.definitions.find(&name).is_some()) {
            true if law.is_assumed() => parser.law(&law.to_string()).map(Law::assume_valid),
            true => parser.law(&law.to_string()),
            false => Ok(law),
        }
    }

    /// The variables of a command that takes expressions.
    fn read_variables(
        &self,
        parser: &Parser,
        freedom: Freedom,
    ) -> Result<(Vec<Variable>, Freedom)> {
        let mut variables = read_variables(&self.variables, parser)?;
        let Some((name, place)) = &self.tending else {
            return Ok((variables, freedom));
        };
        let name = parser.name(name)?;
        if let Some(other) = variables
            .iter()
            .find(|other| other.name == name || other.is_range())
        {
            let message = format!(
                "`{name}` tends to a place, and every other variable needs a value or a grid"
            );
            return Err(Error::input(message).hint(format!(
                "change or leave out the setting of `{}`",
                other.name
            )));
        }
        let values = parser.place(place).map_err(|error| error.within(&name))?;
        variables.push(Variable { name, values });
        Ok((variables, Freedom::Ranges))
    }

    pub(crate) fn call(&self) -> Result<Arc<Call>> {
        let check = |n| limits::within("the setting `threads`", n, 1, limits::THREADS);
        let start = || Call::new(self.threads.map_or(Ok(0), check)? as usize, &self.cancel);
        self.call.clone().map_or_else(|| start().map(Arc::new), Ok)
    }

    /// The same request, whose plans will all share their threads and their proofs.
    pub(crate) fn started(mut self) -> Result<Self> {
        self.call = Some(self.call()?);
        Ok(self)
    }

    /// The same digits, budgets, threads, cancellation and progress, for the default question.
    pub(crate) fn means(&self) -> Self {
        let (law, ks, plays, definitions, variables) = Default::default();
        Self {
            law,
            ks,
            plays,
            definitions,
            variables,
            ..self.clone()
        }
    }

    pub(crate) fn chosen_law(&self) -> Law {
        let default = || Law::new(Family::Poisson(Expr::variable("lambda")));
        self.law.clone().unwrap_or_else(default)
    }

    pub(super) fn jumps(&self) -> Result<Vec<usize>> {
        let mut seen = HashSet::new();
        let check = |&k: &u64| match seen.insert(k) {
            true => limits::jump_length(k),
            false => Err(Error::input(format!("k = {k} is given twice"))),
        };
        self.ks
            .as_deref()
            .unwrap_or(&[DEFAULT_K])
            .iter()
            .map(check)
            .collect()
    }

    /// An outline without sheets yet.
    pub(super) fn outline(&self) -> Result<Outline> {
        Ok(Outline::new(
            self.call()?,
            self.options,
            self.progress.clone(),
        ))
    }

    /// A sheet for each k and each game.
    pub(super) fn for_games(&self, freedom: Freedom) -> Result<Outline> {
        let (law, mut outline) = (self.defined_law()?, self.outline()?);
        let plays = if self.plays.is_empty() {
            &[Play::Normal][..]
        } else {
            &self.plays
        };
        let ks = self.jumps()?;
        outline.keep(Footprint::of_game(
            &law,
            ks.iter().copied().max().unwrap_or(0),
        ))?;
        for k in ks {
            let parser = self.parser(k, Some(&law))?;
            let variables = read_variables(&self.variables, &parser)?;
            let mut needs = Needs::of(variables.iter().flat_map(Variable::expressions), &law);
            needs.variables.extend(law.variables());
            let variables = checked(variables, needs, &law, freedom)?;
            for &play in plays {
                outline.add(
                    (&law, &parser.definitions),
                    Some(k),
                    Some(play),
                    variables.clone(),
                )?;
            }
        }
        outline.law = Some(law);
        Ok(outline)
    }

    /// A sheet for each k, with its subject. `read` parses that, and `sides` gives its expressions.
    pub(super) fn for_expressions<S>(
        &self,
        freedom: Freedom,
        read: impl Fn(&Parser) -> Result<S>,
        sides: impl Fn(&S) -> Vec<&Expr>,
    ) -> Result<(Outline, Vec<S>)> {
        let (law, mut outline, mut subjects) = (self.defined_law()?, self.outline()?, Vec::new());
        for k in self.jumps()? {
            let parser = self.parser(k, Some(&law))?;
            let (subject, (variables, freedom)) =
                (read(&parser)?, self.read_variables(&parser, freedom)?);
            let values = variables.iter().flat_map(Variable::expressions);
            let expressions = Vec::from_iter(values.chain(sides(&subject)));
            let footprint = Footprint::of(&law, expressions.iter().copied());
            let needs = Needs::of(expressions, &law);
            self.check_used(needs.law, parser.used_k())?;
            outline.law = needs.law.then(|| law.clone());
            outline.add(
                (&law, &parser.definitions),
                parser.used_k().then_some(k),
                None,
                checked(variables, needs, &law, freedom)?,
            )?;
            outline.keep(footprint)?;
            subjects.push(subject);
        }
        Ok((outline, subjects))
    }

    /// The same for a list of expressions. Each is a key of the rows, so none may come twice.
    pub(super) fn for_distinct(
        &self,
        freedom: Freedom,
        texts: &[impl AsRef<str>],
    ) -> Result<(Outline, Vec<Vec<Expr>>)> {
        let (texts, mut seen) = (texts.iter().map(AsRef::as_ref), HashSet::new());
        if let Some(text) = texts.clone().find(|text| !seen.insert(*text)) {
            return Err(
                Error::input(format!("`{}` is given twice", brief(text))).hint("give it once")
            );
        }
        let read = |parser: &Parser| texts.clone().map(|text| parser.expression(text)).collect();
        self.for_expressions(freedom, read, |all: &Vec<Expr>| all.iter().collect())
    }

    fn check_used(&self, uses_law: bool, uses_k: bool) -> Result<()> {
        let (setting, hint) = match () {
            _ if self.law.is_some() && !uses_law => (
                "the law",
                "or ask for a quantity such as `nl_2` or `G(1/2)`",
            ),
            _ if self.ks.is_some() && !uses_k => {
                ("the setting `k`", "or write a subscript as k, as in `nl_k`")
            }
            _ if !self.plays.is_empty() => (
                "the setting `games`",
                "as names such as `ml_2` pick the game",
            ),
            _ => return Ok(()),
        };
        Err(Error::input(format!("nothing uses {setting}")).hint(format!("leave it out, {hint}")))
    }
}

/// The variables in order, if they are those that are needed and the command takes them.
fn checked(
    variables: Vec<Variable>,
    mut needs: Needs,
    law: &Law,
    freedom: Freedom,
) -> Result<Vec<Variable>> {
    if freedom == Freedom::Open {
        let open = law.variables();
        needs.variables.retain(|name| !open.contains(name));
        needs.optional.extend(open);
    }
    if freedom == Freedom::Symbols {
        needs.optional.append(&mut needs.variables);
    }
    check_against(&variables, &needs)?;
    if let (Freedom::Points | Freedom::Symbols, Some(range)) =
        (freedom, variables.iter().find(|v| v.is_range()))
    {
        return Err(Error::input(format!(
            "this command works at points, but `{}` is a range",
            range.name
        ))
        .hint(format!("give it a step, as in `{} = 1..5:0.5`", range.name)));
    }
    let variables = ordered(variables, law)?;
    check_grids(&variables, law)?;
    check_ends(&variables)?;
    Ok(variables)
}
