import json

import pytest
from hypothesis import HealthCheck, settings

from cogtree.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COGTREE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in a scratch folder. Returns its standard output, parsed under --json."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        try:
            main([str(argument) for argument in arguments])
        finally:
            output, run_command.stderr = capsys.readouterr()
        return json.loads(output) if "--json" in arguments else output

    return run_command
