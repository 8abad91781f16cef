"""The tests import the wheel that scripts/test has installed. KJUMP is the path of the binary."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).parents[2]


def run(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=600)


@pytest.fixture
def cli():
    return lambda *words: run(os.environ["KJUMP"], *words)


@pytest.fixture
def cli_json(cli):
    return lambda *words: json.loads(cli(*words, "--format", "json").stdout)


@pytest.fixture
def python():
    """What a new interpreter prints. It must succeed."""

    def output(*words):
        done = run(sys.executable, *words)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return output
