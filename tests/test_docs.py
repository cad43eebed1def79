"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import pytest

import cogtree

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These need the network, a cluster, or data of the reader's own.
NOT_HERE = re.compile(r"fetch |--reference glottolog|SLURM|LEXIBENCH")


def find_examples(page):
    blocks = re.findall(
        r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M
    )
    for language, block in blocks:
        pieces = [block] if language == "python" else re.findall(r"^cogtree .*", block, re.M)
        yield from ((language, each) for each in pieces if not NOT_HERE.search(each))


@pytest.mark.parametrize(
    "page", [each for each in PAGES if any(find_examples(each))], ids=lambda page: page.name
)
def test_examples_run(page, run):
    data = cogtree.example()
    Path("corpus").mkdir()
    for path in ("wordlist.tsv", "corpus/example.tsv"):
        cogtree.convert(data, path)
    Path("hypothesis.nwk").write_text(str(cogtree.infer(data, "BIN").tree))
    names = {"cogtree": cogtree, "data": data}
    for language, example in find_examples(page):
        if language == "python":
            exec(example, names)
            continue
        command, _, target = example.partition(" > ")
        printed = run(*shlex.split(command, comments=True)[1:])
        assert printed or run.stderr
        if target:
            Path(target).write_text(printed if isinstance(printed, str) else json.dumps(printed))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]


def test_imports_point_one_way():
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("## ")[0]
    packages = re.findall(r"^\| `(\w+)` \|", table, re.M)
    source = Path(cogtree.__file__).parent
    assert set(packages) == {path.parent.name for path in source.glob("*/__init__.py")}
    for position, package in enumerate(packages):
        for path in (source / package).glob("*.py"):
            imported = re.findall(
                r"(?:from|import) cogtree\.(\w+)", path.read_text(encoding="utf-8")
            )
            assert not set(imported) & set(packages[position + 1 :]), path
