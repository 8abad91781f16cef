//! The names of the files of results.

use crate::kernel::Result;
use crate::paper::Contents;
use crate::report::table::Format;

pub const CERTIFICATES: &str = "certificates";
pub const THRESHOLDS: &str = "thresholds";
pub const CROSSINGS: &str = "crossings";
pub const INTERPRETABILITY: &str = "interpretability";
pub const REPORT: &str = "report.tex";

/// A path within the directory, and what goes there.
pub type File = (String, Vec<u8>);

/// Where the certificate with this name lies in the directory.
pub fn certificate_name(name: &str) -> String {
    format!("{CERTIFICATES}/{name}.json")
}

pub fn table_names(name: &str) -> [(String, Format); 2] {
    [("tex", Format::Latex), ("csv", Format::Csv)]
        .map(|(extension, format)| (format!("{name}.{extension}"), format))
}

pub fn figure_name(number: &str) -> String {
    format!("figure-{number}.pdf")
}

/// Every file that a run may write.
pub fn file_names() -> Result<Vec<String>> {
    let contents = Contents::read()?;
    let mut names = vec![REPORT.into(), certificate_name(CROSSINGS)];
    for table in [THRESHOLDS, INTERPRETABILITY] {
        names.push(certificate_name(table));
        names.extend(table_names(table).map(|(name, _)| name));
    }
    names.extend(contents.figures.iter().map(|one| figure_name(&one.number)));
    names.extend(
        contents
            .claims
            .iter()
            .map(|claim| certificate_name(&claim.id)),
    );
    Ok(names)
}
