//! `--at`, `--over` and `--lambda`, in the order in which they were given.

use clap::{Arg, ArgAction, ArgMatches};

use super::arguments::typed;

/// Each option's name, the form of its value, and its help.
const OPTIONS: [[&str; 3]; 3] = [
    [
        "lambda",
        "VALUES",
        "Short for --at lambda=... or --over lambda=...",
    ],
    [
        "at",
        "NAME=VALUE",
        "Fixes a variable to an expression; a comma list gives a row each",
    ],
    [
        "over",
        "NAME=A..B",
        "A closed range; A..B:STEP and A..B:*RATIO are exact grids",
    ],
];

/// Texts such as `lambda=1..5:1`, in the order given.
#[derive(Clone, Default)]
pub struct Assignments(pub Vec<String>);

/// By hand, since a derived parser would lose the order between different options.
impl clap::Args for Assignments {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(OPTIONS.map(|[name, form, help]| {
            let option = Arg::new(name).long(name).value_name(form).help(help);
            option.action(ArgAction::Append).value_parser(typed)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Assignments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut all = Vec::new();
        for [name, ..] in OPTIONS {
            let prefix = if name == "lambda" { "lambda=" } else { "" };
            let texts = matches.get_many::<String>(name).into_iter().flatten();
            let positions = matches.indices_of(name).into_iter().flatten();
            all.extend(positions.zip(texts.map(|text| format!("{prefix}{text}"))));
        }
        all.sort();
        Ok(Self(all.into_iter().map(|(_, text)| text).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
