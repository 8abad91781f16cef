//! The claims, figures and thresholds of Bhasin and Podder's paper, and some beyond it.
//!
//! `contents.json` says what there is to reproduce, and `report.tex` is the frame of the document.

mod claim;
mod contents;
mod crossing;
mod directory;
mod document;
mod files;
mod manifest;
mod scope;
mod thresholds;

pub use claim::Finding;
pub use contents::Contents;
pub use directory::Directory;
pub use files::file_names;

use rayon::prelude::*;

use crate::report::plot::{self, Image, Scale};
use crate::report::{Leftover, Place};
use crate::{Answer, Law, Left, Options, Result};
use contents::Figure;
use crossing::Crossings;
use thresholds::Threshold;

/// What all the work shares.
pub struct Bench<'a> {
    pub law: &'a Law,
    pub options: &'a Options,
    /// Called at the end of each of [`Contents::steps`].
    pub step: &'a (dyn Fn() + Sync),
}

/// Everything that was computed, in the order of the contents.
pub struct Paper<'a> {
    pub findings: Vec<Finding<'a>>,
    /// What stays open, each with the name of the claim, figure or number that it belongs to.
    pub left: Vec<Leftover>,
    crossings: Crossings<'a>,
    thresholds: Vec<Threshold>,
    /// Each with its PDF, if it has a curve.
    figures: Vec<(&'a Figure, Option<Vec<u8>>)>,
}

impl Paper<'_> {
    pub fn is_decided(&self) -> bool {
        self.left.is_empty()
    }
}

impl Bench<'_> {
    pub fn reproduce<'a>(&self, contents: &'a Contents) -> Result<Paper<'a>> {
        let mut left = Vec::new();
        // Thresholds come first, so that the claims and figures find them in the cache.
        let games = thresholds::games(contents.last_threshold);
        let thresholds = self.each(games, &mut left, |game| self.threshold(game))?;
        let crossings = self.each(&contents.crossings, &mut left, |one| self.crossing(one))?;
        let crossings = Crossings(crossings.into_iter().flatten().collect());
        let findings = self.each(&contents.claims, &mut left, |claim| {
            self.decide(claim, &crossings)
        })?;
        let figures = self.each(&contents.figures, &mut left, |figure| {
            Ok(self.draw(figure)?.map(|pdf| (figure, pdf)))
        })?;
        Ok(Paper {
            findings,
            left,
            crossings,
            thresholds,
            figures,
        })
    }

    /// Does `work` on all `items` in parallel, and adds what is left to `left`.
    fn each<T: std::fmt::Display + Copy + Send, U: Send>(
        &self,
        items: impl IntoParallelIterator<Item = T>,
        left: &mut Vec<Leftover>,
        work: impl Fn(T) -> Result<Answer<U>> + Sync,
    ) -> Result<Vec<U>> {
        let answer = |item| {
            let answer = work(item);
            (self.step)();
            (item, answer)
        };
        let answers: Vec<_> = items.into_par_iter().map(answer).collect();
        let mut values = Vec::new();
        for (item, answer) in answers {
            let answer = answer.map_err(|error| error.within(item))?;
            left.extend(answer.left.into_iter().map(|left| Leftover {
                place: Place {
                    region: left.region,
                    ..Place::default()
                },
                reason: format!("{item}: {}", left.reason),
            }));
            values.push(answer.value);
        }
        Ok(values)
    }

    fn draw(&self, figure: &Figure) -> Result<Answer<Option<Vec<u8>>>> {
        let expressions: Vec<_> = figure.curves.iter().map(String::as_str).collect();
        let values: Vec<_> = figure.at.iter().map(borrowed).collect();
        let ks: Vec<_> = figure.k.all().collect();
        // More digits would not move a curve.
        let options = Options {
            digits: Options::default().digits,
            ..*self.options
        };
        let (range, scale) = (borrowed(&figure.over), Scale::Linear);
        let Answer { value, left } =
            plot::figure(&expressions, &ks, self.law, &values, range, scale, &options)?;
        let pdf = (!value.is_empty()).then(|| value.to_bytes(Image::Pdf));
        let value = pdf.transpose()?;
        Ok(Answer { value, left })
    }
}

fn borrowed<const N: usize>(texts: &[String; N]) -> [&str; N] {
    texts.each_ref().map(String::as_str)
}

/// An answer that is all left.
fn open<T>(value: T, reason: String) -> Answer<T> {
    let region = Vec::new();
    let left = vec![Left { region, reason }];
    Answer { value, left }
}
