use proptest::prelude::*;

use super::read_table;
use super::table::{Hints, LawLayout};
use crate::kernel::ErrorKind;
use crate::kernel::law::Law;
use crate::language::tests::seeded;

const QUARTERS: &str = "pmf(0: 0.25, 1: 0.125, 3: 0.625)";

/// Eight individuals with that law.
const OBSERVED: [u32; 8] = [3, 0, 3, 1, 3, 0, 3, 3];

/// The law or the message, under options such as `counts 2,1`.
fn law_with(bytes: impl AsRef<[u8]>, options: &str) -> String {
    let (layout, columns) = options.split_once(' ').unwrap_or((options, ""));
    let hints = Hints {
        layout: <LawLayout as clap::ValueEnum>::from_str(layout, false).ok(),
        columns: &Vec::from_iter(columns.split_terminator(',').map(String::from)),
    };
    read_table(bytes.as_ref(), "the law file", hints)
        .map_or_else(|error| error.to_string(), |read| read.0.to_string())
}

fn law(bytes: impl AsRef<[u8]>) -> String {
    law_with(bytes, "")
}

fn notes(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read_table(bytes.as_ref(), "the law file", Hints::default())
        .unwrap()
        .1
}

/// `OBSERVED` under a header. In `row`, `N` is the children, and `I` and `J` count from 0 and 1.
fn observed(header: &str, row: &str) -> String {
    let row = |(i, n): (usize, &u32)| {
        let row = row.replace('N', &n.to_string());
        row.replace('I', &i.to_string())
            .replace('J', &(i + 1).to_string())
            + "\n"
    };
    format!(
        "{header}\n{}",
        String::from_iter(OBSERVED.iter().enumerate().map(row))
    )
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let (text, message) = (String::from_utf8_lossy(bytes.as_ref()), law(&bytes));
    assert!(message.contains(cause), "{text:?}: {message}");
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
        "0,2.000E+03\n1,1.000E+03\n3,5.000E+03",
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
        "Table 1\n0\t2\n1\t1\n3\t5",
        "Women aged 45 or more, Cumbria\nchildren,count\n3,5\n0,2\n1,1",
        "\"Litters\"\n\"\"\n\"children\",\"count\"\n0,2\n1,1\n3,5",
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
fn names_pick_the_columns() {
    all_read(&[
        "Häufigkeit;Kinder\n2;0\n1;1\n5;3\n0;4",
        "Effectif;Nombre d'enfants\n2;0\n1;1\n5;3\n0;4",
        "rownames,nKids,Freq\n1,0,2\n2,1,1\n3,3,5",
        "id,children,count\n0,0,2\n1,1,1\n2,3,5",
        "county,children,families\n7,0,2\n8,1,1\n9,3,5",
        "children,count,percent\n0,2,25\n1,1,13\n3,5,62",
        "children,cumulative count,count\n0,2,2\n1,3,1\n3,8,5",
        "offspring,size\n0,2\n1,1\n2,0\n3,5",
        "k,n\n0,2\n1,1\n2,0\n3,5",
        "x,y\n0,2\n1,1\n2,0\n3,5",
        "Offspring,No.\n0,2\n1,1\n2,0\n3,5",
        "k,Families with k children\n0,2\n1,1\n3,5",
        "children,Women aged 45 or more\n0,2\n1,1\n3,5",
        "children,Cumbria\n0,2\n1,1\n3,5",
        "children,year,count\n0,1990,2\n1,1990,1\n3,1990,5",
        "# count children\n2 0\n1 1\n5 3\n0 4",
        "0,2\n1,1\n2,0\n3,5",
        "Litters\n0,2\n1,1\n2,0\n3,5",
        "count,children\nSite A\n2,0\n1,1\n5,3\n0,4",
    ]);
}

#[test]
fn tallies_from_statistics_programs() {
    all_read(&[
        "offspring,count\n3,5\n0,2\n1,1",
        "offspring,0\n0,2\n1,1\n3,5",
        "children,COUNT(id)\n0,2\n1,1\n3,5",
        "Kinder;Anzahl von ID\n0;2\n1;1\n3;5",
        "kids,COUNTA of id\n0,2\n1,1\n3,5\nGrand Total,8",
        ",offspring,0\n0,0,2\n1,1,1\n2,3,5",
        ",count\n3,5\n0,2\n1,1",
        ",0,1\n0,0,2\n1,1,1\n2,3,5",
        "offspring\n3    5\n0    2\n1    1\nName: count, dtype: int64",
        "Row Labels,Count of children\n0,2\n1,1\n3,5\nGrand Total,8",
        ". tab kids\n\n kids | Freq. Percent Cum.\n------+------\n 0 | 2 25.00 25.00\n \
         1 | 1 12.50 37.50\n 3 | 5 62.50 100.00\n------+------\n Total | 8 100.00",
    ]);
}

#[test]
fn an_unusual_table_is_read_rightly_or_refused() {
    for text in [
        "kids\n\t\tFrequency\tPercent\tValid Percent\tCumulative Percent\n\
         Valid\t0\t2\t25,0\t25,0\t25,0\n\t1\t1\t12,5\t12,5\t37,5\n\t3\t5\t62,5\t62,5\t100,0\n\
         \tTotal\t8\t100,0\t100,0\t",
        "# A tibble: 3 × 2\n   kids     n\n  <dbl> <int>\n1     0     2\n2     1     1\n3     3     5",
        "\"\",\"0\",\"1\",\"3\"\n\"1\",2,1,5",
    ] {
        let read = law(text);
        assert!(
            read == QUARTERS || !read.starts_with("pmf("),
            "{text:?}: {read}"
        );
    }
}

#[test]
fn a_row_for_each_individual() {
    for (header, row) in [
        ("offspring", "N"),
        ("Survey 2024\nnumber of children", "N.0"),
        ("x", "N"),
        ("", "N"),
        ("id,children", "I,N"),
        ("children;motherID", "N;10J"),
        ("id,litter", "I,N"),
        ("id,age,offspring_count", "I,3J,N"),
        (",id,children", "I,J,N"),
        ("name,children", "Mrs A J,N"),
        ("\"\",\"x\"", "\"J\",N"),
        ("rownames,kids", "J,N"),
        ("  kids", "J    N"),
        ("# id children", "I N"),
        ("  | id  kids |", "J. | I  N |"),
    ] {
        all_read(&[&observed(header, row)]);
    }
    all_read(&[&(observed("id,children", "I,N") + "Total,16")]);
    for (last, cause) in [
        ("Total,17", "add up to 16"),
        ("Mean,2", "line 10: this row looks like a total"),
        ("n,8", "line 10: this row looks like a total"),
        ("Mothers surveyed,8", "line 10: this row looks like a total"),
        ("8,", "line 10: a number of children is missing"),
        ("Ann,NA", "line 10: `NA`"),
    ] {
        refused(observed("id,children", "I,N") + last, cause);
    }
    let named = || observed("name,kids", "Ann J,N");
    refused(named() + "Number of mothers,8", "looks like a total");
    refused(named() + "Bo,", "line 10: a number of children is missing");
    refused(
        observed("kids", "N") + "\"\"",
        "line 10: a number of children is missing",
    );
    refused(
        observed("kids\n\"\"", "N"),
        "line 2: a number of children is missing",
    );
    refused(observed("0", "N"), "the header that pandas gives");
    assert!(law_with(observed("mother,2021", "J,N"), "observations 2").contains("may be a header"));
    refused(observed("kids", "N") + "16", "looks like a total");
    refused(observed("kids", "N") + ".", "line 10: `.`");
    refused("kids\n2\n0\n\n2", "line 4: a number of children is missing");
    refused(
        "kids\n2\n0\n\"\"\n2",
        "line 4: a number of children is missing",
    );
    all_read(&[&observed("kids", "N\n"), &observed("kids", "N\n# checked")]);
    refused(observed("kids\nNA", "N"), "line 2: `NA`");
    refused(observed("name,kids\nAnn,two", "Bo,N"), "line 2: `two`");
}

#[test]
fn tables_that_run_across() {
    all_read(&[
        "x\n0 1 3 \n2 1 5 ",
        "\n    0     1     3 \n0.250 0.125 0.625 ",
        "children,0,1,3,Total\ncount,2,1,5,8",
        "count;5;2;1\nchildren;3;0;1",
        ",3,0,1\ncount,5,2,1",
        "| children | 0 | 1 | 3 |\n|---|---|---|---|\n| count | 2 | 1 | 5 |",
    ]);
    assert_eq!(law("0,2\n30,70"), "pmf(0: 1/36, 30: 35/36)");
    assert_eq!(law_with("0,2\n30,70", "wide"), "pmf(0: 0.3, 2: 0.7)");
    assert!(law_with("0 1 2\n5 3 2\n3 4\n1 1", "wide").contains("line 3: the rows of a wide"));
}

#[test]
fn an_option_settles_what_has_two_readings() {
    let printed = observed("", "I    N") + "Name: offspring, dtype: int64";
    for (text, options) in [
        (&*observed(",offspring", "I,N"), "observations"),
        (&observed(",offspring", "I,N"), " offspring"),
        (&observed("Unnamed: 0,litter", "I,N"), "observations"),
        (&observed(",0", "I,N"), "observations"),
        (&observed("mother,children", "I,N"), "observations"),
        (&observed("family,pups", "I,N"), "observations"),
        (&observed("plant,count", "I,N"), "observations"),
        (&observed("   offspring", "I    N"), "observations"),
        (&observed("the mother   her pups", "I    N"), "observations"),
        (&observed("age,pups,year", "2J,N,2020"), " pups"),
        (&observed("children,age", "N,2J"), "observations"),
        (&observed("count", "N"), "observations"),
        (&observed("offspring", "I,N"), "observations"),
        (&observed("   offspring count", "I    N"), "observations"),
        (&observed("# mother id  children", "I N"), "observations"),
        (&printed, "observations"),
        ("0\n0\n1\n3\n3\n3\n3\n3", "observations"),
        (&observed("# mother pups\n", "I,N"), "observations"),
        (
            "plant,seed_count\n0,3\n1,0\n2,3\n3,1\n4,3\n5,0\n6,3\n7,3",
            "observations",
        ),
        ("offspring,id\n0,2\n1,1\n3,5", "counts"),
        ("k,families,kids\n0,2,0\n1,1,1\n3,5,15", " k,families"),
        (
            "kids,seen,Poisson frequency\n0,2,1\n1,1,3\n3,5,4",
            " kids,seen",
        ),
        ("At least k\n\nk,n\n3,5\n0,2\n1,1", " k,n"),
        (",offspring\n3,5\n0,2\n1,1", "counts"),
        (",index,offspring\n0,3,5\n1,0,2\n2,1,1", "counts"),
        ("częstość;dzieci\n2;0\n1;1\n5;3\n0;4", " DZIECI,1"),
        ("n,children\n2,0\n1,1\n5,3\n0,4", "counts children"),
        ("children,2023,2024\n0,9,2\n1,9,1\n3,9,5", " children,2024"),
        ("Cumulative\n\nk,n\n1,1\n0,2\n3,5", " k,n"),
        ("3,0,1\n5,2,1", "wide"),
        ("5,2,1\n3,0,1", "wide 2,1"),
    ] {
        refused(text, "the setting `law_");
        assert_eq!(law_with(text, options), QUARTERS, "{text:?}");
    }
    for text in [
        "20\n10\n0\n0\n5",
        "x\n 0  2 \n30 70 ",
        "0,20,40\n1,30,60",
        "k,0,2\nn,30,70",
        "plant,seed_count\n0,31\n1,0\n2,12",
        "children\n0\n1\n3",
        "offspring,mother\n0,1\n2,2\n1,3",
        "family id  children\n0 12\n1 11\n2 13",
        ",0,1,2,3\noffspring,2,0,1,2",
    ] {
        refused(text, "law_layout");
    }
}

#[test]
fn options_that_do_not_fit_the_file() {
    for (options, cause) in [
        (" kids,count", "column 1 (`children`), column 2 (`count`)"),
        (" 0,1", "`0` does not name"),
        (" 1,children", "one other column"),
        (" 1,2,3", "`3` does not name"),
        (" children", "law_layout"),
        ("observations 1,2", "no weights"),
    ] {
        let message = law_with("children,count\n0,2\n1,1\n3,5", options);
        assert!(message.contains(cause), "{options}: {message}");
    }
}

#[test]
fn quotes_protect_a_cell() {
    all_read(&[
        "site,children,count\n\"A\",0,2\n\"#2\",1,1\n\"plot #3\",3,5",
        "site,children,count\n\"% wet\",0,2\n\"7 #2\",1,1\nplot #3,3,5\n# D,4,9",
        "\"site\" \"children\" \"count\"\n\"1\" \"#1\" 0 2\n\"2\" \"a #2\" 1 1\n\"3\" \"c\" 3 5",
        "children,count,note\n0,2,\"first\n5,30,were lost\"\n1,1,\"x\n# y\"\n3,5,5\" tall",
        "\"number of\nchildren\",count\n0,2\n1,1\n#2,7\n3,5",
    ]);
    refused(
        "site,kids,n\nA,0,2\n#2,1,1\nC,3,5",
        "line 3: `#2` may start",
    );
    refused("n,p,note\n0,2,\n3,5,\"a\n1,1,b", "line 3: a quote opens");
    refused(
        "n,p,note\n0,2, \"a\n4,1,b\"\n3,5,c",
        "line 2: a quote opens",
    );
    refused("n,p,note\n\n0,2,\"a\nb\"\n\n3,x,c", "line 6: `x`");
}

#[test]
fn cumulative_counts_are_refused() {
    for header in [
        "children,cumulative count",
        "k,cumFreq",
        "Kinder,kumuliert",
        "n,at most n",
        "k,N(X >= k)",
        "k,c.f.",
        "k,ccdf",
        "k,families with up to k children",
    ] {
        let text = format!("{header}\n0,2\n1,3\n3,8");
        for options in ["", "counts", " 1,2"] {
            assert!(
                law_with(&text, options).contains("is cumulative"),
                "{header}"
            );
        }
    }
    refused("children  cumulative count\n0 2\n1 3\n3 8", "cumulative");
    refused("k,n\n0,2\n1,3\n3,8\nCounts are cumulative.", "cumulative");
    refused("children,0,1,3\ncumulative,2,3,8", "cumulative");
}

#[test]
fn a_printout_that_is_cut_short_is_refused() {
    for text in [
        "0  20\n1  10\n   ..\n99  1",
        "    n   p\n0   0  20\n..  ...  ...\n99 99   1",
        "0,20\n1,10\n…",
        "0 20\n. . .\n9 10",
        "  kids n\n1 0 20\n2 1 10\n# ℹ 5 more rows",
        "  kids n\n1 0 20\n2 1 10\n [ reached 'max' / getOption(\"max.print\") -- omitted 5 rows ]",
        "   kids N\n 1: 0 20\n---\n99: 98 10",
    ] {
        refused(text, "cut short");
    }
}

#[test]
fn encodings() {
    let text = "\u{feff}Größe;Häufigkeit\r\n0;2\r\n1;1\r\n3;5\r\n";
    let units = || text.encode_utf16();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [
        text.as_bytes(),
        &little,
        &big,
        b"Gr\xf6\xdfe;n\n0;1\xa0000\n1;500\n3;2\xa0500\n\x1a",
        b"H\xe4ufigkeit;Kinder\n2;0\n1;1\n5;3",
        b"0;25\xa0%\n1;12,5\xa0%\n3;62,5\xa0%",
    ] {
        assert_eq!(law(bytes), QUARTERS);
    }
    refused(&little[2..], "no byte order mark");
    refused(b"PK\x03\x04\x14\x00", "not a text file");
}

#[test]
fn a_replaced_byte_changes_no_number_in_silence() {
    assert!(notes(b"0;1\xa0000\n1;500")[1].contains("not UTF-8, and is read as 1000"));
    refused(b"0;37\xbd%\n2;62\xbd%", "not UTF-8");
    refused(b"0;5\n1\x96100;3", "not UTF-8");
    refused(b"0;5\n1;3\n2;\x961", "not UTF-8");
    refused(b"0;0\xb7250\n2;0\xb7750", "not UTF-8");
    refused(b"0;5\n1;3\n\xb32;1", "not UTF-8");
}

#[test]
fn normalising_is_exact_and_noted() {
    assert_eq!(law("0,1\n2,2"), "pmf(0: 1/3, 2: 2/3)");
    assert_eq!(notes("0,0.25\n2,0.75").len(), 1);
    assert_eq!(law("0,0.33\n2,0.66"), "pmf(0: 1/3, 2: 2/3)");
    assert!(notes("0,0.33\n2,0.66")[1].contains("add up to 0.99"));
    assert!(notes("0\t1,000\n2\t500")[1].contains("`1,000` on line 1 is read as 1000"));
}

#[test]
fn the_first_note_says_how_the_file_was_read() {
    for (text, note) in [
        (
            "n,count\n0,1\n2,2",
            "counts, with children in column 1 (`n`) and weights in column 2 (`count`): \
             3 individuals, mean 4/3",
        ),
        (
            &observed("id,kids", "I,N"),
            "observations, with children in column 2 (`kids`): 8 individuals, mean 2",
        ),
        (
            "0,1,2\n0.5,0.25,0.25",
            "wide, with children in row 1 and weights in row 2: \
             an unknown number of individuals, mean 0.75",
        ),
    ] {
        assert_eq!(notes(text), [format!("the law file is read as {note}")]);
    }
}

#[test]
fn broken_and_ambiguous_files_name_the_line_and_the_cause() {
    for (text, expected) in [
        ("", "no row holds a number"),
        (
            "children,count\n0,\n1,",
            "line 2: a count or a probability is missing",
        ),
        ("n,p\n0,2\n1,x\n3,5", "line 3: `x` is not a count"),
        ("3,NA\n0,2\n1,1", "line 1: `NA` is not a count"),
        (
            "n,p\nthree,5\n0,2\n1,1",
            "line 2: `three` is not a number of",
        ),
        ("0,2\n1,1\n3+,5", "line 3: `3+` is not a number of"),
        ("0,2\n1,1\nmore,5", "line 3: `more` is not a number of"),
        ("0 2\n1 1\n3 or more 5", "line 3: this row"),
        (
            "0,2\n1,\n3,5",
            "line 2: a count or a probability is missing",
        ),
        ("0,2\n1,1\n#DIV/0!,5", "line 3: `#DIV/0!`"),
        ("0,2\n1,1\n3,#N/A", "line 3: `#N/A`"),
        ("0,2\n1,1\n3,\"5", "line 3: a quote opens"),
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
        ("n,p\n0,0,5\n1,30,0\n2,69,5", "law_columns"),
        ("n,p\n0,500\n1,1,234", "line 3: this row"),
        ("x,count,share\n0,0,0\n1,5,1", "χ(0)"),
        ("1,2\n2,1", "χ(0)"),
        ("0,0\n2,0", "χ(0)"),
    ] {
        refused(text, expected);
    }
}

#[test]
fn files_that_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("law.csv");
    assert_eq!(
        Law::read_file(&path, None, &[]).unwrap_err().kind(),
        ErrorKind::Io
    );
    std::fs::write(&path, "0,2\n1,1\n3,5\n").unwrap();
    assert_eq!(
        Law::read_file(&path, None, &[]).unwrap().0.to_string(),
        QUARTERS
    );
    std::fs::write(
        &path,
        vec![b' '; crate::limits::LAW_FILE_BYTES as usize + 1],
    )
    .unwrap();
    let error = Law::read_file(&path, None, &[]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("law.csv"));
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_text_is_a_valid_law_or_an_error(
        text in "(0,1\n)?(([0-3]|0|1.000|Total|n|%|\"|:)?[,; \t]{0,2}[0-9.,]{0,2}\n?){0,6}",
    ) {
        if let Ok((law, _)) = read_table(text.as_bytes(), "the law file", Hints::default()) {
            prop_assert_eq!(law.check(&[], 64), Ok(true));
        }
    }
}
