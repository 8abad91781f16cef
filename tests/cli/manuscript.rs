//! What kjump writes for a manuscript. The tests compile it with pdflatex, which `scripts/setup --tests` installs.

mod figures;
mod formulas;
mod tables;
mod theorems;

use std::fs;
use std::process::Command;

use crate::{KJUMP, Run, words};

/// A folder in which kjump writes, and LaTeX reads.
pub struct Manuscript(tempfile::TempDir);

impl Manuscript {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn run(&self, line: &str) -> Run {
        let command = Command::new(KJUMP)
            .args(words(line))
            .current_dir(&self.0)
            .output();
        command.unwrap().into()
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Asserts that LaTeX sets the document without an error or an overfull line, and gives its log.
    #[track_caller]
    fn compile(&self, preamble: &str, body: &str) -> String {
        self.write(
            "main.tex",
            &format!("{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"),
        );
        let mut pdflatex = Command::new("pdflatex");
        pdflatex.args(["-interaction=nonstopmode", "-halt-on-error", "main.tex"]);
        let run = pdflatex
            .current_dir(&self.0)
            .output()
            .expect("run the tests with scripts/test");
        let log = self.read("main.log");
        let is_clean = ["Overfull", "Missing character", "too large"]
            .iter()
            .all(|fault| !log.contains(fault));
        assert!(run.status.success() && is_clean, "{log}");
        log
    }
}

/// `examples/manuscript/` has the commands, and the document that inputs their files.
#[test]
fn the_example_compiles_at_each_size_without_an_overfull_line() {
    let manuscript = Manuscript::new();
    let folder = std::path::Path::new(KJUMP).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let script = fs::canonicalize("examples/manuscript/make.sh").unwrap();
    let run = Command::new("sh")
        .arg(script)
        .env("PATH", path)
        .current_dir(&manuscript.0)
        .output();
    Run::from(run.unwrap()).exits(0);

    let source = fs::read_to_string("examples/manuscript/manuscript.tex").unwrap();
    let (preamble, body) = source.split_once(r"\begin{document}").unwrap();
    let body = body.replace(r"\end{document}", "");
    for class in [
        "{article}",
        "[11pt]{article}",
        "[12pt]{article}",
        "{amsart}",
    ] {
        let log = manuscript.compile(&preamble.replace("{article}", class), &body);
        for file in ["outcomes", "draws", "slope", "threshold"] {
            assert!(log.contains(&format!("(./{file}.tex")), "{file}");
        }
    }
}
