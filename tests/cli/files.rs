//! Files are written whole or not at all, and never over an input or another output.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::{kjump, refuses};

/// The names in a directory, hidden ones too.
pub fn names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = entries.map(Result::unwrap).map(name).collect();
    names.sort();
    names
}

fn to(path: &Path) -> String {
    format!("-o \"{}\"", path.display())
}

#[test]
fn the_extension_implies_the_format() {
    let directory = tempdir().unwrap();
    for (name, option, start) in [
        ("a.CSV", "", "pi\n3.14"),
        ("a.json", "", "{"),
        ("a.md", "", "| pi"),
        ("a.tex", "", "% kjump"),
        ("b.tex", "--format json", "{"),
    ] {
        let path = directory.path().join(name);
        assert_eq!(
            kjump(&format!("eval pi {option} {}", to(&path)))
                .exits(0)
                .stdout,
            ""
        );
        assert!(
            fs::read_to_string(path).unwrap().starts_with(start),
            "{name}"
        );
    }
    assert_eq!(names(directory.path()).len(), 5);
}

#[test]
fn an_error_after_many_rows_keeps_the_old_file() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("old.csv");
    fs::write(&path, "old").unwrap();
    refuses(
        &format!("eval log(9000-x) --over x=0..9000:1 {}", to(&path)),
        "x = 9000",
    );
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
    assert_eq!(names(directory.path()), ["old.csv"]);
}

#[test]
fn an_unwritable_path_fails_before_any_work() {
    let directory = tempdir().unwrap();
    for name in ["missing/a.csv", "missing/", ".", &"a".repeat(250)] {
        let path = directory.path().join(name);
        refuses(&format!("eval log(0) {}", to(&path)), "cannot write");
    }
    assert!(names(directory.path()).is_empty());
}

#[test]
fn a_certificate_that_verify_would_refuse_is_not_written() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("proof.json");
    fs::write(&path, "old").unwrap();
    // Each proof spells the name twice, so that 3200 rows reach the limit.
    let x = "x".repeat(10_000);
    let line = format!(
        "prove {x}>0 --over {x}=1..1e6:1 --certificate \"{}\"",
        path.display()
    );
    refuses(
        &format!("{line} {}", to(&directory.path().join("a.csv"))),
        "64000000 bytes",
    );
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
    assert_eq!(names(directory.path()), ["proof.json"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;
    use crate::{KJUMP, Run};

    /// Runs a shell script in `directory`, with kjump as `$0`.
    fn shell(directory: &Path, script: &str) -> Run {
        let mut command = Command::new("sh");
        command.args(["-c", script, KJUMP]).current_dir(directory);
        command.output().unwrap().into()
    }

    #[test]
    fn an_output_that_is_an_input_or_another_output_is_refused() {
        let directory = tempdir().unwrap();
        let script = r#"printf '0,1\n2,3\n' > law; mkdir sub; echo old > old
            "$0" prove 'x > 0' --at x=1 --certificate proof
            cp law a.partial; cp law law.svg; ln law hard; ln -s law soft; ln -s new dangling; ln -s . here"#;
        shell(directory.path(), script).exits(0);
        let state = || {
            let read = |name: String| (fs::read(directory.path().join(&name)).ok(), name);
            names(directory.path())
                .into_iter()
                .map(read)
                .collect::<Vec<_>>()
        };
        let before = state();
        for line in [
            "outcomes --law-file law -o ./law",
            "outcomes --law-file law -o sub/../law",
            "outcomes --law-file law -o here/law",
            "outcomes --law-file law -o hard",
            "outcomes --law-file law -o soft",
            "outcomes --law-file soft -o law",
            "outcomes --law-file law >> hard",
            "outcomes --law-file law -o /dev/fd/3 3>> law",
            "outcomes --law-file /dev/stdin -o law < law",
            "outcomes --law-file a.partial -o a",
            "formula 'G(x)' --law-file law -o law",
            "formula 'G(x)' --law-file law >> law",
            "formula 'G(x)' --law-file law -o law --format csv",
            "simulate --law-file law -o law",
            "plot 'G(x)' --over x=0..1 --law-file law.svg -o law.svg",
            "fixed-points --law-file law.svg -o law.svg",
            "prove 'nl_1 > 0' --law-file law --certificate law",
            "verify old proof -o ./proof",
            "verify proof >> proof",
            "critical -o new --certificate here/new",
            "critical -o new --certificate dangling",
            "critical -o new --certificate new.partial",
            "critical -o new.partial --certificate new",
            "critical --certificate old >> old",
            "critical --certificate /dev/stdout",
            "eval pi -o old >> old",
        ] {
            let run = shell(directory.path(), &format!(r#""$0" {line}"#));
            assert_eq!(run.code, Some(2), "{line}");
            let causes = ["are the same file", "would be written twice"];
            assert!(
                causes.iter().any(|cause| run.stderr.contains(cause)),
                "{line}: {run:?}"
            );
            assert!(state() == before, "{line}");
        }
    }

    #[test]
    fn a_device_may_serve_twice() {
        let script =
            r#""$0" prove 'x > 0' --at x=1 --certificate /dev/null -o /dev/null >/dev/null"#;
        let run = shell(tempdir().unwrap().path(), script);
        assert_eq!(run.code, Some(0), "{run:?}");
    }

    #[test]
    fn a_full_disk_keeps_the_old_file() {
        for (name, line) in [
            ("a", "eval pi --digits 9999 -o"),
            ("a.pdf", "plot x --over x=0..1 -o"),
            ("a.txt", "formula 'H_5(x)' -o"),
            ("a.json", "critical -k 1..2 --certificate"),
        ] {
            // Unless its signal is ignored, a limit on the size of files kills the process.
            for (trap, code) in [("trap '' XFSZ", "2"), (":", "XFSZ")] {
                let directory = tempdir().unwrap();
                let script = format!(
                    r#"echo old > {name}; {trap}; ulimit -c 0; ulimit -f 1; "$0" {line} {name} >/dev/null
                    code=$?; [ $code -gt 128 ] && kill -l $code || echo $code; cat {name}"#
                );
                let run = shell(directory.path(), &script);
                assert_eq!(run.stdout, format!("{code}\nold\n"), "{line}");
                let is_explained = run.stderr.contains(&format!("cannot write `{name}`"));
                assert_eq!(is_explained, code == "2", "{run:?}");
                assert_eq!(names(directory.path()), [name]);
            }
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_device_is_an_error() {
        let directory = tempdir().unwrap();
        for line in ["eval pi -o /dev/full", "eval pi > /dev/full"] {
            let run = shell(directory.path(), &format!(r#""$0" {line}"#)).exits(2);
            assert!(run.stderr.contains("free some space"), "{run:?}");
        }
    }

    #[test]
    fn a_link_stays_and_its_file_keeps_its_mode() {
        let directory = tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| directory.path().join(name));
        symlink("file", &link).unwrap();
        kjump(&format!("eval pi {}", to(&link))).exits(0);
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        kjump(&format!("eval e {}", to(&link))).exits(0);
        assert!(link.is_symlink());
        assert!(fs::read_to_string(&file).unwrap().contains("2.718"));
        assert_eq!(
            fs::metadata(file).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn an_open_file_is_written_to_and_not_replaced() {
        let directory = tempdir().unwrap();
        let script = r#"echo old > a
            for path in /dev/stdout /dev/fd/1; do "$0" eval pi --digits 3 -o $path >> a; done; cat a"#;
        assert_eq!(
            shell(directory.path(), script).stdout,
            "old\npi\n3.14\npi\n3.14\n"
        );
    }
}
