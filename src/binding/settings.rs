//! Settings by their names, each as the text that its flag would take.

use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;

use crate::api::{Axes, Request};
use crate::kernel::expr::brief;
use crate::kernel::{Error, Play, Result};
use crate::language::latex::Tex;
use crate::language::law_file::Hints;
use crate::language::settings::{self, LawSource};
use crate::report::plot::{Design, Image, Size};
use crate::report::table::{Format, Presentation, Style, flag};
use crate::search::Options;

const GAMES: [(&str, &[Play]); 4] = [
    ("normal", &[Play::Normal]),
    ("misere", &[Play::Misere]),
    ("misère", &[Play::Misere]),
    ("both", &[Play::Normal, Play::Misere]),
];

const CONFLICTS: [[&str; 2]; 6] = [
    ["law", "law_file"],
    ["general", "law"],
    ["general", "law_file"],
    ["local", "certificate"],
    ["local", "theorem"],
    ["caption", "tex_caption"],
];

/// Names and texts, in order. A switch has no text, `at`, `over`, `let`, labels and marks may come again, and `law_table` is
/// what a law file would hold.
pub struct Settings(pub Vec<(String, Option<String>)>);

fn none_of<'a>(name: &str, text: &str, choices: impl Iterator<Item = &'a str>) -> Error {
    let error = Error::input(format!("the setting `{name}` cannot be `{}`", brief(text)));
    error.hint(format!(
        "choose from {}",
        Vec::from_iter(choices).join(", ")
    ))
}

impl Settings {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key == name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name)?.1.as_deref()
    }

    pub fn path(&self, name: &str) -> Option<&Path> {
        self.text(name).map(Path::new)
    }

    fn read<T>(&self, name: &str, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let value = self.text(name).map(read).transpose();
        value.map_err(|error| error.within(format!("the setting `{name}`")))
    }

    fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        let own = self.0.iter().filter(move |(key, _)| key == name);
        own.filter_map(|(_, text)| text.as_deref())
    }

    fn labels(&self, name: &str) -> Result<Vec<Tex>> {
        let all: Result<_> = self.texts(name).map(Tex::label).collect();
        all.map_err(|error| error.within(format!("the setting `{name}`")))
    }

    pub(super) fn presentation(&self) -> Result<Presentation> {
        Ok(Presentation {
            decimals: self.count("decimals")?,
            labels: self.labels("label")?,
            caption: self
                .read("tex_caption", Tex::parse)?
                .or(self.text("caption").map(Tex::plain)),
        })
    }

    pub(super) fn design(&self) -> Result<Design> {
        let Presentation {
            labels, caption, ..
        } = self.presentation()?;
        Ok(Design {
            labels,
            caption,
            x_label: self.read("x_label", Tex::label)?,
            y_label: self.read("y_label", Tex::label)?,
            marks: self.texts("mark").map(String::from).collect(),
            mark_labels: self.labels("mark_label")?,
            size: self.read("size", Size::parse)?,
        })
    }

    pub fn axes(&self) -> Axes {
        Axes {
            log_x: self.has("log_x"),
            log_y: self.has("log_y"),
            y_range: self.text("y_range").map(String::from),
        }
    }

    /// What the file `output` gets, if it is a figure. See [`Format::image`].
    pub(super) fn image(&self, may_draw: bool) -> Result<Option<Image>> {
        let format = self.format()?;
        Ok(self
            .path("output")
            .and_then(|path| Format::image(format, path, may_draw)))
    }

    pub fn count(&self, name: &str) -> Result<Option<u64>> {
        self.read(name, settings::count)
    }

    /// Unlike a count, it has no limit of its own to refuse one that is too large.
    pub fn seed(&self) -> Result<Option<u64>> {
        let bad = |_| Error::input("it is a whole number from 0 to 2^64 - 1");
        self.read("seed", |text| text.parse().map_err(bad))
    }

    pub fn timeout(&self) -> Result<Option<Duration>> {
        self.read("timeout", settings::seconds)
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let choose = |text: &str| {
            let found = choices
                .iter()
                .find(|choice| choice.0.eq_ignore_ascii_case(text));
            let names = choices.iter().map(|choice| choice.0);
            found
                .map(|choice| choice.1)
                .ok_or_else(|| none_of(name, text, names))
        };
        self.text(name).map(choose).transpose()
    }

    /// The same among the values of a flag.
    fn variant<T: ValueEnum>(&self, name: &str) -> Result<Option<T>> {
        let choose = |text| {
            T::from_str(text, true).map_err(|_| {
                let all =
                    Vec::from_iter(T::value_variants().iter().filter_map(T::to_possible_value));
                none_of(name, text, all.iter().map(|value| value.get_name()))
            })
        };
        self.text(name).map(choose).transpose()
    }

    pub(super) fn format(&self) -> Result<Option<Format>> {
        self.variant("format")
    }

    /// That of the table, which may go to the file `output`.
    pub fn style(&self) -> Result<Style> {
        Style::new(
            self.format()?,
            self.path("output"),
            self.has("bounds"),
            self.has("k_columns"),
        )
    }

    fn check_conflicts(&self) -> Result<()> {
        // A table is given as `law` too.
        let has = |name: &str| self.has(name) || (name == "law" && self.has("law_table"));
        if let Some([one, other]) = CONFLICTS
            .into_iter()
            .find(|pair| pair.iter().all(|name| has(name)))
        {
            let message = format!("the setting `{one}` cannot be used with the setting `{other}`");
            return Err(Error::input(message).hint("leave out one of them"));
        }
        match has("assume_valid") && !has("law") {
            true => Err(Error::input(
                "the setting `assume_valid` needs the setting `law`",
            )),
            false => Ok(()),
        }
    }

    /// Adds them to `request`. The notes tell how the law's table was read.
    pub(super) fn apply(&self, request: Request) -> Result<(Request, Vec<String>)> {
        let mut request = self
            .count("threads")?
            .into_iter()
            .fold(request, Request::threads);
        let counts = [
            self.count("digits")?,
            self.count("max_bits")?,
            self.count("max_boxes")?,
        ];
        request = request.started()?.options(Options::chosen(counts)?);

        self.check_conflicts()?;
        let jumps = self.text("k").map(settings::jumps).transpose()?;
        request = jumps.into_iter().fold(request, Request::k);
        request = self.texts("let").fold(request, Request::define);
        let source = (self.text("law").map(LawSource::Formula))
            .or(self.path("law_file").map(LawSource::File))
            .or(self.text("law_table").map(LawSource::Table));
        let columns = self
            .text("law_columns")
            .into_iter()
            .flat_map(|text| text.split(','));
        let columns = &Vec::from_iter(columns.map(String::from));
        let hints = Hints {
            layout: self.variant("law_layout")?,
            columns,
        };
        let (is_assumed, parser) = (self.has("assume_valid"), request.law_parser()?);
        let (law, notes) = settings::law(source, hints, is_assumed, &parser)?.unzip();
        request = law.into_iter().fold(request, Request::law);

        request = request.games(
            self.choice("game", &GAMES)?
                .unwrap_or_default()
                .iter()
                .copied(),
        );
        for (_, text) in self
            .0
            .iter()
            .filter(|(key, _)| key == "at" || key == "over")
        {
            let (name, values) = text
                .as_deref()
                .and_then(|text| text.split_once('='))
                .unwrap_or_default();
            request = request.over(name, values);
        }
        Ok((request, notes.unwrap_or_default()))
    }

    /// The flags with which the command line does the same. A table in memory is written as its `law`.
    pub(super) fn flags(&self, law: Option<&str>) -> Vec<String> {
        let draws_to_file = self.image(true).is_ok_and(|image| image.is_some());
        let (mut words, has_table) = (Vec::new(), self.has("law_table"));
        for (name, text) in &self.0 {
            let (flag, text) = match name.as_str() {
                "law_table" => ("--law".into(), law),
                "law_layout" | "law_columns" if has_table => continue,
                "figure" | "x_label" | "y_label" | "mark" | "mark_label" | "size"
                    if !draws_to_file =>
                {
                    continue;
                }
                _ => (flag(name), text.as_deref()),
            };
            words.push(flag);
            words.extend(text.map(String::from));
        }
        words
    }
}
