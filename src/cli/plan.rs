//! From options to the list of jobs, with every check that needs no computing.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::axis::too_many_rows;
use super::job::{Point, Question, Sheet};
use super::options::{Games, Inputs};
use super::points;
use super::variables::{self, Needs, Variable};
use crate::expr::{Claim, Expr, Parser};
use crate::quantity::{Footprint, check_memory};
use crate::report::{Cell, Heading, Row};
use crate::{Error, Law, Options, Play, Result, limits};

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

/// What a command that takes no expressions asks about.
#[derive(Clone, Copy)]
pub struct Game {
    pub k: usize,
    pub play: Play,
}

/// What a command that takes expressions asks about.
pub trait Subject {
    fn expressions(&self) -> Vec<&Expr>;
}

impl Subject for Expr {
    fn expressions(&self) -> Vec<&Expr> {
        vec![self]
    }
}

impl Subject for Claim {
    fn expressions(&self) -> Vec<&Expr> {
        self.sides()
    }
}

impl Subject for Vec<Expr> {
    fn expressions(&self) -> Vec<&Expr> {
        self.iter().collect()
    }
}

/// Jobs run through k, then the game, then the variables.
pub struct Plan<T> {
    pub sheets: Vec<Arc<Sheet<T>>>,
    pub heading: Heading,
    pub law_file: Option<PathBuf>,
    /// How the law's file was read.
    pub notes: Vec<String>,
    /// The number of jobs, or an estimate if one grid depends on another.
    pub size: u64,
    /// What the largest job keeps.
    footprint: Footprint,
}

impl Plan<Game> {
    pub fn for_games(inputs: &Inputs, games: Games, freedom: Freedom) -> Result<Self> {
        inputs.resources.start()?;
        let (options, (law, notes)) = (inputs.accuracy.read()?, inputs.law.read()?);
        let (mut sheets, mut footprint) = (Vec::new(), Footprint::default());
        for k in inputs.jumps.read()? {
            footprint = footprint.or(Footprint::of_game(&law, k));
            let variables = inputs.variables.read(&Parser::new(Some(k)))?;
            let mut needs = Needs::of(variables.iter().flat_map(Variable::expressions), &law);
            needs.variables.extend(law.variables());
            let variables = checked(variables, needs, &law, freedom)?;
            sheets.extend(games.plays().iter().map(|&play| Sheet {
                question: Question {
                    law: law.clone(),
                    options,
                    k: Some(k),
                    play: Some(play),
                    variables: variables.clone(),
                },
                subject: Game { k, play },
            }));
        }
        Self::new(sheets, Some(law), inputs.law.law_file.clone(), notes)?.taking(footprint)
    }
}

impl<T: Subject> Plan<T> {
    /// `read` parses the command's expressions, once for each k.
    pub fn for_expressions(
        inputs: &Inputs,
        freedom: Freedom,
        read: impl Fn(&Parser) -> Result<T>,
    ) -> Result<Self> {
        inputs.resources.start()?;
        let (options, (law, notes)) = (inputs.accuracy.read()?, inputs.law.read()?);
        let (mut sheets, mut uses_law, mut footprint) = (Vec::new(), false, Footprint::default());
        for k in inputs.jumps.read()? {
            let parser = Parser::new(Some(k));
            let (subject, variables) = (read(&parser)?, inputs.variables.read(&parser)?);
            let values = variables.iter().flat_map(Variable::expressions);
            let expressions = Vec::from_iter(values.chain(subject.expressions()));
            footprint = footprint.or(Footprint::of(&law, expressions.iter().copied()));
            let needs = Needs::of(expressions, &law);
            uses_law = needs.law;
            check_used(inputs, uses_law, parser.used_k())?;
            let question = Question {
                law: law.clone(),
                options,
                k: parser.used_k().then_some(k),
                play: None,
                variables: checked(variables, needs, &law, freedom)?,
            };
            sheets.push(Sheet { question, subject });
        }
        let law_file = inputs.law.law_file.clone();
        Self::new(sheets, uses_law.then_some(law), law_file, notes)?.taking(footprint)
    }
}

impl<T> Plan<T> {
    pub fn new(
        sheets: Vec<Sheet<T>>,
        law: Option<Law>,
        law_file: Option<PathBuf>,
        notes: Vec<String>,
    ) -> Result<Self> {
        let mut size = 0_u64;
        for sheet in &sheets {
            size = size.saturating_add(points::count(&sheet.question, &mut Point::default()));
            if size > limits::ROWS {
                return Err(too_many_rows());
            }
        }
        let mut plan = Self {
            sheets: sheets.into_iter().map(Arc::new).collect(),
            heading: Heading::new(law),
            law_file,
            notes,
            size,
            footprint: Footprint::default(),
        };
        // A variable such as `x_k` has another name for each k.
        plan.reserve_variables("vars", |variable| !variable.is_range(), Cell::Null);
        Ok(plan)
    }

    /// Refuses now what the last job would refuse in the end.
    fn taking(self, footprint: Footprint) -> Result<Self> {
        let plan = Self { footprint, ..self };
        check_memory(plan.job_bytes()).map(|()| plan)
    }

    /// The plan, if a job whose result has this many numbers fits in memory.
    pub fn with_numbers(self, numbers: u64) -> Result<Self> {
        let footprint = self.footprint.with_numbers(numbers as usize);
        self.taking(footprint)
    }

    /// The options, which all sheets share.
    pub fn options(&self) -> Options {
        (self.sheets.first()).map_or_else(Options::default, |sheet| sheet.question.options)
    }

    pub fn job_bytes(&self) -> u64 {
        self.footprint.bytes(&self.options())
    }

    /// Keeps columns for a group that has a cell like `specimen` for each variable that passes `test`.
    pub fn reserve_variables(
        &mut self,
        key: &'static str,
        test: fn(&Variable) -> bool,
        specimen: Cell,
    ) {
        let mut seen = HashSet::new();
        let variables = self.sheets.iter().flat_map(|s| &s.question.variables);
        let variables = variables.filter(|v| test(v) && seen.insert(&v.name));
        let group: Row = variables
            .map(|v| (v.name.to_string(), specimen.clone()))
            .collect();
        self.heading.reserve(key, move || group.clone());
    }

    /// Keeps the columns of a counterexample.
    pub fn reserve_counterexample(&mut self) {
        self.reserve_variables("counterexample", |_| true, Cell::Null);
    }

    /// Keeps the columns of [`Job::row_at`](super::job::Job::row_at). An interval has one range.
    pub fn reserve_places(&mut self) {
        self.reserve_variables("at", Variable::is_range, Cell::any_number());
        let variables = self
            .sheets
            .iter()
            .take(1)
            .flat_map(|s| &s.question.variables);
        if variables.filter(|variable| variable.is_range()).count() == 1 {
            self.reserve_variables("to", Variable::is_range, Cell::any_number());
        }
    }

    /// Has LaTeX head the column `title` with `math`.
    pub fn typeset(&mut self, title: impl Into<String>, math: impl Into<String>) {
        self.heading.symbols.insert(title.into(), math.into());
    }
}

fn check_used(inputs: &Inputs, uses_law: bool, uses_k: bool) -> Result<()> {
    if inputs.law.is_given() && !uses_law {
        return Err(Error::input(
            "nothing uses the law: leave it out, or ask for a quantity such as `nl_2` or `G(1/2)`",
        ));
    }
    if inputs.jumps.k.is_some() && !uses_k {
        return Err(Error::input(
            "nothing uses -k: leave it out, or write a subscript as k, as in `nl_k`",
        ));
    }
    Ok(())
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
    variables::check_against(&variables, &needs)?;
    if let (Freedom::Points | Freedom::Symbols, Some(range)) =
        (freedom, variables.iter().find(|v| v.is_range()))
    {
        return Err(Error::input(format!(
            "this command works at points, but `{0}` is a range: \
             give it a step, as in `--over {0}=1..5:0.5`",
            range.name
        )));
    }
    let variables = variables::ordered(variables, law)?;
    variables::check_grids(&variables, law)?;
    variables::check_ends(&variables)?;
    Ok(variables)
}
