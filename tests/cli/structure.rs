//! The shape of the source, as `docs/architecture.md` states it. `tests/kernel_alone` seals the kernel.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const LAYERS: [&str; 9] = [
    "kernel", "limits", "language", "search", "api", "report", "paper", "binding", "cli",
];

/// The text of each source file without its tests and comments, by its path, as in `kernel/cell`.
fn sources(folder: &Path) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()) {
        if path.file_stem().unwrap() == "tests" {
            continue;
        } else if path.is_dir() {
            all.extend(sources(&path));
        } else if let Some(name) = path.to_str().unwrap().strip_suffix(".rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.split("\nmod tests {").next().unwrap().lines();
            let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
            all.insert(name["src/".len()..].into(), code.join("\n"));
        }
    }
    all
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    (text.split(|c: char| !c.is_alphanumeric() && c != '_')).filter(|name| !name.is_empty())
}

fn layer(path: &str) -> Option<usize> {
    let first = names(path).next()?;
    LAYERS.iter().position(|layer| *layer == first)
}

#[test]
fn a_folder_uses_only_those_before_it() {
    for (path, code) in sources(Path::new("src")) {
        let Some(own) = layer(&path) else { continue };
        for used in code.split("crate::").skip(1) {
            let line = used.lines().next().unwrap();
            assert!(layer(used).is_some_and(|i| i <= own), "{path} uses {line}");
        }
    }
}

/// The files from which the one at `path` imports, found through the names that they define.
fn imports<'a>(path: &str, all: &'a BTreeMap<String, String>) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::new();
    for statement in format!("\n{}", all[path]).split("\nuse ").skip(1) {
        let statement = statement.split(';').next().unwrap();
        let (prefix, items) = match statement.split_once("::{") {
            Some(parts) => parts,
            None => statement.rsplit_once("::").unwrap(),
        };
        let mut module = Vec::from_iter(names(path.trim_end_matches("/mod")));
        for step in names(prefix) {
            match step {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ => module.push(step),
            }
        }
        let module = module.join("/");
        let is_below = |other: &str| *other == module || other.starts_with(&format!("{module}/"));
        for item in names(items) {
            let defines = |code: &str| {
                let public = code.lines().filter(|line| line.starts_with("pub"));
                public.map(names).any(|mut words| {
                    let kinds = ["struct", "enum", "trait", "type", "fn", "const"];
                    words.any(|word| kinds.contains(&word)) && words.next() == Some(item)
                })
            };
            let files = (all.iter()).filter(|(other, code)| is_below(other) && defines(code));
            let nearest = files.min_by_key(|(other, _)| other.matches('/').count());
            found.extend(nearest.map(|(other, _)| other.as_str()));
        }
    }
    found
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let all = sources(Path::new("src"));
    let mut graph = BTreeMap::from_iter(all.keys().map(|path| (&**path, imports(path, &all))));
    assert!(graph["search/claims/prove"].contains("kernel/proof/goal"));
    let is_free = |used: &BTreeSet<&str>, graph: &BTreeMap<&str, _>| {
        used.iter().all(|path| !graph.contains_key(path))
    };
    while let Some((&path, _)) = graph.iter().find(|(_, used)| is_free(used, &graph)) {
        graph.remove(path);
    }
    assert!(graph.is_empty(), "in or above a circle: {:?}", graph.keys());
}

#[test]
fn the_library_names_no_flag() {
    let report = layer("report");
    for (path, code) in sources(Path::new("src")) {
        let mut rests = code.split("--").skip(1);
        let is_flag = |rest: &str| rest.starts_with(|c: char| c.is_ascii_lowercase());
        assert!(layer(&path) >= report || !rests.any(is_flag), "{path}");
    }
}

#[test]
fn each_lemma_names_functions_that_exist() {
    let page = String::from_iter(
        [
            "docs/lemmas.md",
            "docs/ends.md",
            "docs/interpretability.md",
            "docs/duration.md",
        ]
        .map(|path| fs::read_to_string(path).unwrap()),
    );
    let lemmas = Vec::from_iter(page.split("\n**Lemma ").skip(1));
    assert!(lemmas.len() >= 15);
    for lemma in lemmas {
        assert!(lemma.contains("`](../src/"), "Lemma {}", &lemma[..2]);
    }
    for link in page.split("[`").skip(1) {
        let Some((name, rest)) = link.split_once("`](../") else {
            continue;
        };
        let path = rest.split(')').next().unwrap();
        assert!(Path::new(path).exists(), "{path}");
        let Ok(code) = fs::read_to_string(path) else {
            continue; // a folder
        };
        let name = names(name).last().unwrap();
        assert!(names(&code).any(|word| word == name), "{name}");
    }
}
