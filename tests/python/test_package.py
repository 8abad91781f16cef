"""The wheel's command and types, the package's sources, and the examples of its docs."""

import doctest
import re
import tarfile
from pathlib import Path

import nbclient
import nbformat
import pytest

import kjump

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def test_the_wheel_has_the_command(python, cli):
    script = Path(kjump.__file__).parents[1] / "bin/kjump"
    words = ["eval", "-c_2", "--lambda", "2", "--format", "latex"]
    assert python(script, *words) == python("-m", "kjump", *words) == cli(*words).stdout
    assert cli("--version").stdout == f"kjump {kjump.__version__}\n"
    code = "import subprocess, sys; print(subprocess.run(sys.argv[1:], stdout=-3).returncode)"
    assert python("-c", code, script, "check", "1 > 2") == "1\n"


def test_the_other_packages_are_optional(python):
    script = """
import sys
for name in ["flint", "mpmath", "numpy", "pandas", "sympy", "typing_extensions"]:
    sys.modules[name] = None
import kjump
print(kjump.outcomes(law={0: 1, 2: 3.0}).to_latex())
"""
    assert "tabular" in python("-c", script)


def test_the_stub_describes_the_compiled_module(python):
    assert "Success" in python("-m", "mypy.stubtest", "kjump._native")


def test_mypy_checks_a_users_calls(python):
    Path("user.py").write_text(
        """
import kjump
result: kjump.Result = kjump.eval("c_k", k=range(1, 3), at={"lambda": [1, 2.5]}, law={0: 1})
kjump.critical(digit=30)  # type: ignore[call-arg]
kjump.outcomes(game="misery")  # type: ignore[arg-type]
result.certificate.verify()  # type: ignore[union-attr]
"""
    )
    assert "Success" in python("-m", "mypy", "--strict", "user.py")


def test_the_source_package_has_what_the_build_needs(python, root, monkeypatch, tmp_path):
    monkeypatch.chdir(root)
    python("-m", "maturin", "sdist", "--out", tmp_path)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    needed = ["Cargo.lock", "assets/labels.otf", "python/backend.py", "scripts/environment.sh"]
    assert names >= {*needed, "python/kjump/_native.pyi", "src/paper/contents.json"}


@pytest.mark.parametrize("module", [kjump, kjump._commands])
def test_the_docstrings_print_what_they_show(module):
    failed, attempted = doctest.testmod(module, optionflags=FLAGS)
    assert attempted and not failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_docs_print_what_they_show(page, root):
    blocks = re.findall(r"```pycon\n(.*?)```", (root / page).read_text(), re.S)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert attempted and not failed


def test_the_notebook_runs(root, cli):
    notebook = nbformat.read(root / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [kind for output in outputs for kind in output.get("data", {})]
    assert {"image/svg+xml", "text/html", "text/latex"} <= set(shown)
    assert cli("verify", "threshold.json").returncode == 0
    assert r"\begin{tabular}" in Path("outcomes.tex").read_text()
    assert Path("draws.pdf").read_bytes().startswith(b"%PDF")
