import shutil
import subprocess
import sys
from pathlib import Path

import cogtree

CALLEE = """from cogtree.kernels.jit import inner
@inner
def number():
    return {}
"""
CALLER = """from cogtree.kernels.callee import number
from cogtree.kernels.jit import entry
@entry
def call():
    return number()
"""


def test_the_cache_notices_a_change_in_another_file(tmp_path):
    source = Path(cogtree.__file__).parent
    shutil.copytree(source, tmp_path / "cogtree", ignore=shutil.ignore_patterns("__pycache__"))
    kernels = tmp_path / "cogtree" / "kernels"
    (kernels / "caller.py").write_text(CALLER)

    def call(number):
        (kernels / "callee.py").write_text(CALLEE.format(number))
        script = "from cogtree.kernels.caller import call; print(call())"
        finished = subprocess.run(
            [sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True
        )
        return finished.stdout.strip(), "Compiling" in finished.stderr

    assert [call(1), call(1), call(2)] == [("1", True), ("1", False), ("2", True)]
