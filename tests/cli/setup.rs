//! `scripts/setup`, on a machine that has only stand-ins for the tools that install anything.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use crate::Run;

const C_TOOLS: [(&str, &str); 4] = [("cc", ""), ("make", ""), ("m4", ""), ("diff", "")];
const RECENT_CARGO: (&str, &str) = ("cargo", "echo cargo 1.999.0");
const APT: (&str, &str) = ("apt-get", r#"echo "apt-get was given: $*""#);

/// Runs the script with a few basic tools, and `stand_ins` as a name and a shell script each.
fn setup(stand_ins: &[(&str, &str)]) -> Run {
    let home = tempfile::tempdir().unwrap();
    let bin = home.path();
    for name in ["sh", "sed", "cut", "cksum", "dirname", "mkdir", "cp"] {
        let mut places = ["/usr/bin", "/bin"].map(Path::new).into_iter();
        let real = places.find(|place| place.join(name).exists()).unwrap();
        symlink(real.join(name), bin.join(name)).unwrap();
    }
    let others = [("id", "echo 0"), ("new-cargo", RECENT_CARGO.1)];
    for (name, script) in stand_ins.iter().chain(&others) {
        fs::write(bin.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = Command::new("scripts/setup");
    command.env_clear().env("PATH", bin).env("HOME", bin);
    command.output().unwrap().into()
}

#[test]
fn it_is_silent_when_nothing_is_missing() {
    let run = setup(&[&C_TOOLS[..], &[RECENT_CARGO, APT]].concat());
    assert_eq!(run.exits(0).stderr, "");
}

#[test]
fn apt_or_homebrew_installs_the_c_tools_and_elsewhere_they_are_named() {
    let brew = ("brew", r#"echo "brew was given: $*""#);
    for (manager, code, expected) in [
        (APT, 0, "apt-get was given: install -y m4 diffutils"),
        (brew, 0, "brew was given: install m4 diffutils"),
        (("dnf", ""), 1, "missing: m4 diff."),
    ] {
        let run = setup(&[&C_TOOLS[..2], &[RECENT_CARGO, manager]].concat()).exits(code);
        assert!(run.stderr.contains(expected), "{run:?}");
    }
}

#[test]
fn rust_comes_from_its_own_installer_and_not_from_apt() {
    let installer = "mkdir -p ~/.cargo/bin; cp ~/new-cargo ~/.cargo/bin/cargo";
    let curl = format!("echo '{installer}'");
    for old in [&[][..], &[("cargo", "echo cargo 1.65.0")]] {
        let run = setup(&[&C_TOOLS[..], &[APT, ("curl", &curl)], old].concat()).exits(0);
        assert!(run.stderr.contains("rustup's installer"), "{run:?}");
        assert!(!run.stderr.contains("apt-get"), "{run:?}");
    }
}
