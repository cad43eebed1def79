import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cogtree

CALLEE = """from cogtree.kernels.jit import inner
@inner
def number():
    return {}
"""
CALLER = """from cogtree.kernels.callee import number
from cogtree.kernels.jit import entry
@entry
def call(factor):
    return factor * number()
"""


@pytest.fixture
def kernels(tmp_path):
    source = Path(cogtree.__file__).parent
    shutil.copytree(source, tmp_path / "cogtree", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "cogtree/kernels/caller.py").write_text(CALLER)
    (tmp_path / "cogtree/kernels/callee.py").write_text(CALLEE.format(1))
    return tmp_path / "cogtree/kernels"


def call(kernels, factor=1, **environment):
    """What the kernel returned, and whether it had to be compiled."""
    script = f"from cogtree.kernels.caller import call; print(call({factor}))"
    finished = subprocess.run(
        [sys.executable, "-B", "-c", script],
        cwd=kernels.parents[1],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    return finished.stdout.strip(), "Compiling" in finished.stderr


def test_the_cache_notices_another_file_another_processor_and_damage(kernels):
    assert [call(kernels), call(kernels)] == [("1", True), ("1", False)]
    assert call(kernels, NUMBA_CPU_NAME="generic") == ("1", True)
    assert call(kernels) == ("1", False)
    for path in kernels.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert call(kernels) == ("1", True)
    (kernels / "callee.py").write_text(CALLEE.format(2))
    assert call(kernels) == ("2", True)


def test_two_first_runs_at_once_both_fill_the_cache(kernels):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(call, [kernels] * 2, [3, 0.5])) == [("3", True), ("0.5", True)]
    assert [call(kernels, 3), call(kernels, 0.5)] == [("3", False), ("0.5", False)]


def test_kernels_run_where_nothing_can_be_written(kernels):
    # A file in a folder's place stops even the superuser.
    (blocker := kernels / "__pycache__").touch()
    assert call(kernels, HOME=str(blocker), XDG_CACHE_HOME=str(blocker)) == ("1", True)
