use proptest::prelude::*;

use super::{read, read_file};
use crate::ErrorKind;
use crate::expr::tests::seeded;

const QUARTERS: &str = "pmf(0: 0.25, 1: 0.125, 3: 0.625)";

fn law(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref()).map_or_else(|error| error.to_string(), |read| read.0.to_string())
}

fn notes(text: &str) -> String {
    read(text.as_bytes()).unwrap().1.join("; ")
}

fn all_read(texts: &[&str]) {
    for text in texts {
        assert_eq!(law(text), QUARTERS, "{text:?}");
    }
}

#[test]
fn separators_and_line_ends() {
    for separator in [
        ",", ", ", ";", " ; ", "\t", "\t\t", " ", "    ", " | ", ": ",
    ] {
        for end in ["\n", "\r\n", "\r", "\n\n", "\r\r\n"] {
            for header in ["", "children,count\n"] {
                let text = format!("{header}0,2\n1,1\n3,5\n");
                all_read(&[&text.replace(',', separator).replace('\n', end)]);
            }
        }
    }
}

#[test]
fn spellings_of_numbers() {
    all_read(&[
        "0,0.25\n1,.125\n3,0.625",
        "0;0,25\n1;0,125\n3;0,625",
        "0 0,250\n1 0,125\n3 0,625",
        "0,\"0,25\"\n1,\"0,125\"\n3,\"0,625\"",
        "0,25%\n1,12.5%\n2,0\n3,62.5%",
        "0 25 %\n1 12,5 %\n3 62,5 %",
        "0;25\u{a0}%\n1;12,5\u{a0}%\n3;62,5\u{a0}%",
        "0,25\n1,12.5\n3,62.5",
        "0,1/4\n1,1/8\n3,5 / 8",
        "0.000e+00 2.5e-01\n1.000e+00 1.25E-01\n3.000e+00 6.25e-01",
        "0,\"1,000\"\n1,500\n3,\"2,500\"",
        "0;1.000\n1;500\n3;2.500",
        "0;1.000,00\n1;500,00\n3;2.500,00",
        "0\t1 000\n1\t500\n3\t2\u{202f}500",
        "0 1,000\n1 500\n3 2,500",
        "0,1'000\n1,500\n3,2'500",
        "0\t2,00,000\n1\t1,00,000\n3\t5,00,000",
        "０，０．２５\n1,0.125\n3,0.625",
        "0.0,2.0\n1.0,1.0\n3.0,+5.0",
        "'0,=\"2\"\n\"1\", \"1\"\n'3','5'",
    ]);
}

#[test]
fn surroundings_of_the_table() {
    all_read(&[
        "Litters, 2024\n\nchildren,count\n3,5\n,\n0,2\n1,1\n",
        "Survey from 2020 to 2024\n0 2\n1 1\n3 5",
        "sep=;\n# remark\n0;2;;\n% remark\n1;1 # twins\n3;5",
        "Year,2024\nchildren,count\n0,2\n1,1\n3,5\nSource: the parish book",
        ",,\n,children,count\n,0,2\n,1,1\n,3,5",
        "children,count\n0,2\n1,1\nchildren,count\n3,5",
        "| children | count |\n|---|--:|\n| 0 | 2 |\n| 1 | 1 |\n| 3 | 5 |",
        "count,children\n2,0\n1,1\n5,3",
        "Total children,count\n0,2\n1,1\n3,5",
        "children,remark,count\n0,all died,2\n1,,1\n3,,5",
        "0,2\n1,1\n3,5\nTotal,8",
        "0,2\n1,1\n3,5\n,8",
        "n f\nAll 8\n3 5\n0 2\n1 1",
        "0 2\n1 1\n3 5\nGrand total: 8",
        "0;25%\n1;12,5%\n3;62,5%\nSumme;100%",
    ]);
}

#[test]
fn index_columns() {
    all_read(&[
        ",n,p\n0,0,2\n1,1,1\n2,3,5",
        ",n,p\n2,3,5\n0,0,2\n1,1,1\n3,Total,8",
        "Unnamed: 0,n,p\n0,0,2\n1,1,1\n2,3,5",
        "\"\",\"Var1\",\"Freq\"\n\"1\",\"0\",2\n\"2\",\"1\",1\n\"3\",\"3\",5",
        "\"n\" \"p\"\n\"1\" 0 2\n\"2\" 1 1\n\"3\" 3 5",
        "   n  p\n0  0  2\n1  1  1\n2  3  5\n\n[3 rows x 2 columns]",
        "1,0,2\n2,1,1\n3,3,5",
    ]);
}

#[test]
fn encodings() {
    let text = "Größe;Häufigkeit\r\n0;2\r\n1;1\r\n3;5\r\n";
    for text in [text.to_owned(), format!("\u{feff}{text}")] {
        let units = || text.encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(law(bytes), QUARTERS);
        }
    }
    assert_eq!(
        law(b"Gr\xf6\xdfe;n\n0;1\xa0000\n1;500\n3;2\xa0500\n\x1a"),
        QUARTERS
    );
    assert!(law(b"PK\x03\x04\x14\x00").contains("not a text file"));
}

#[test]
fn normalising_is_exact_and_noted() {
    assert_eq!(law("0,1\n2,2"), "pmf(0: 1/3, 2: 2/3)");
    assert_eq!(notes("0,1\n2,2") + &notes("0,0.25\n2,0.75"), "");
    assert_eq!(law("0,0.33\n2,0.66"), "pmf(0: 1/3, 2: 2/3)");
    assert!(notes("0,0.33\n2,0.66").contains("add up to 0.99"));
    assert!(notes("0\t1,000\n2\t500").contains("`1,000` on line 1 is read as 1000"));
}

#[test]
fn broken_and_ambiguous_files_name_the_line_and_the_cause() {
    for (text, expected) in [
        ("", "no row holds two numbers"),
        ("3\n0\n1", "no row holds two numbers"),
        ("n,p\n0,2\n1,x\n3,5", "line 3: `x` is not a count"),
        ("3,NA\n0,2\n1,1", "line 1: `NA` is not a count"),
        (
            "n,p\nthree,5\n0,2\n1,1",
            "line 2: `three` is not a number of",
        ),
        ("0,2\n1,1\n3+,5", "line 3: `3+` is not a number of"),
        ("0,2\n1,1\nmore,5", "line 3: `more` is not a number of"),
        ("0 2\n1 1\n3 or more 5", "line 3: there are more than two"),
        (
            "0,2\n1,\n3,5",
            "line 2: a count or a probability is missing",
        ),
        ("0,2\n1,1\n#DIV/0!,5", "line 3: `#DIV/0!`"),
        ("0,2\n1,1\n3,#N/A", "line 3: `#N/A`"),
        ("0,2\n1,1\n3,\"5", "line 3: `\"5`"),
        (
            "0,2\n1,1\n3,",
            "line 3: a count or a probability is missing",
        ),
        ("0,2\n1,-1\n3,5", "line 2: `-1`"),
        ("0,2\n1.5,1\n3,5", "line 2: `1.5` is not a number of"),
        ("0,2\n1,1/0", "line 2: `1/0`"),
        ("0,2\n1,1\n1,5", "line 3: 1 children are listed on line 2"),
        ("0,2\n1,1\nTotal,8", "the rows add up to 3"),
        ("0,0.5\n2,0.6", "add up to 1.1"),
        ("n,percent\n0,50\n2,40", "add up to 90"),
        ("0,50%\n2,0.5", "line 2: this row has no `%`"),
        ("0;0.5\n2;0,5", "line 2: `0,5`"),
        ("0,1.125\n2,3", "line 1: `1.125` is ambiguous"),
        ("0;5\n1.000;3", "line 2: `1.000` is ambiguous"),
        (
            "n,p\n0,0,5\n1,30,0\n2,69,5",
            "line 2: there are more than two",
        ),
        ("n,p\n0,500\n1,1,234", "line 3: there are more than two"),
        (
            "x,count,share\n0,0,0\n1,5,1",
            "line 2: there are more than two",
        ),
        ("1,2\n2,1", "χ(0)"),
        ("0,0\n2,0", "χ(0)"),
    ] {
        assert!(law(text).contains(expected), "{text:?}: {}", law(text));
    }
}

#[test]
fn files_that_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("law.csv");
    assert_eq!(read_file(&path).unwrap_err().kind(), ErrorKind::Io);
    std::fs::write(&path, "0,2\n1,1\n3,5\n").unwrap();
    assert_eq!(read_file(&path).unwrap().0.to_string(), QUARTERS);
    std::fs::write(
        &path,
        vec![b' '; crate::limits::LAW_FILE_BYTES as usize + 1],
    )
    .unwrap();
    let error = read_file(&path).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("law.csv"));
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_text_is_a_valid_law_or_an_error(
        text in "(0,1\n)?(([0-3]|0|1.000|Total|n|%|\"|:)?[,; \t]{0,2}[0-9.,]{0,2}\n?){0,6}",
    ) {
        if let Ok((law, _)) = read(text.as_bytes()) {
            prop_assert_eq!(law.check(&[], 64), Ok(true));
        }
    }
}
