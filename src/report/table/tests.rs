//! The kinds of cell and of row that the formats must cope with.

use super::*;
use crate::api::Status;
use crate::kernel::arith::Big;
use crate::language::Number;
use crate::search::simulate::Estimate;

fn written(format: Format, rows: impl IntoIterator<Item = Row>) -> String {
    written_with(&[], format, rows).unwrap()
}

fn written_with(
    reserved: &[&'static str],
    format: Format,
    rows: impl IntoIterator<Item = Row>,
) -> crate::Result<String> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("report");
    let style = Style {
        format,
        bounds: false,
        k_columns: false,
    };
    let out = Destination::create(&path).unwrap();
    let mut heading = Heading::default();
    reserved
        .iter()
        .for_each(|key| heading.reserve(key, || Cell::Null));
    let mut report = Report::new(style, heading, out);
    rows.into_iter().try_for_each(|row| report.rows(&[row]))?;
    report.finish()?;
    Ok(std::fs::read_to_string(path).unwrap())
}

fn mixed() -> Row {
    let (estimate, stderr) = (0.123456, 0.00234);
    Row::new()
        .with("mean", Estimate { estimate, stderr })
        .with("list", vec![1_u64, 2])
        .with("lost", Number::new(Big::unknown_at(64), 15))
        .with("text", " =1+\"a\"")
}

#[test]
fn json_keeps_the_structure() {
    let report: serde_json::Value = written(Format::Json, [mixed()]).parse().unwrap();
    let expected = serde_json::json!([{
        "mean": {"estimate": 0.123456, "stderr": 0.00234},
        "list": [1, 2], "lost": null, "text": " =1+\"a\"",
    }]);
    assert_eq!(report["rows"], expected);
}

#[test]
fn a_table_flattens_it_and_labels_estimates() {
    let expected = "mean_estimate,mean_stderr,list_0,list_1,lost,text\n\
                    0.1235,0.0023,1,2,,\"' =1+\"\"a\"\"\"\n";
    assert_eq!(written(Format::Csv, [mixed()]), expected);
}

fn flags(keys: &[&'static str]) -> Row {
    keys.iter().map(|&key| (key, 1_u64)).collect()
}

#[test]
fn a_table_has_the_columns_of_all_its_rows() {
    let rows = [flags(&["a", "c"]), flags(&["a", "b", "c"])];
    assert_eq!(written(Format::Csv, rows), "a,b,c\n1,,1\n1,1,1\n");
}

#[test]
fn a_column_that_comes_after_the_header_must_be_reserved() {
    let rows = || std::iter::repeat_n(flags(&["a"]), 10_000).chain([flags(&["a", "b"])]);
    let table = written_with(&["b"], Format::Csv, rows()).unwrap();
    assert_eq!(table, format!("a,b\n{}1,1\n", "1,\n".repeat(10_000)));
    assert!(written_with(&[], Format::Csv, rows()).is_err());
}

#[test]
fn a_short_table_has_only_the_columns_that_it_uses() {
    let table = written_with(&["b"], Format::Csv, [flags(&["a"])]);
    assert_eq!(table.unwrap(), "a\n1\n");
}

#[test]
fn the_gravest_status_wins() {
    let mut statuses = vec![
        Status::Proved,
        Status::Agrees,
        Status::Undecided,
        Status::Refuted,
    ];
    for code in [1, 3, 0, 0] {
        assert_eq!(statuses.iter().max().unwrap().exit_code(), code);
        assert_eq!(statuses.iter().max().copied(), statuses.pop());
    }
}
