"""maturin's build backend, with Rust and the build directory found as the scripts find them."""

import os
import subprocess

from maturin import *  # noqa: F403

NAMES = ["PATH", "CARGO_TARGET_DIR"]

script = ". scripts/environment.sh" + "".join(f" && printenv {name}" for name in NAMES)
values = subprocess.check_output(["sh", "-c", script], text=True).splitlines()
os.environ.update(zip(NAMES, values, strict=True), MATURIN_NO_MISSING_BUILD_BACKEND_WARNING="1")
