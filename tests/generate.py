"""Random trees and wordlists, made without the package's own machinery."""

import numpy as np
from hypothesis import strategies as st

from cogtree import CognateMatrix, Word
from cogtree.formats.newick import parse_newick

randoms = st.integers(0, 2**32).map(np.random.default_rng)

LENGTH_RANGES = [(1e-6, 1e-5), (1e-6, 100), (0.01, 0.5), (20, 100)]


def random_tree(random, tips, lengths=(0.01, 0.5), ladder=False):
    def branch(text):
        return f"{text}:{np.exp(random.uniform(*np.log(lengths)))}"

    groups = [f"L{tip}" for tip in range(tips)]
    while len(groups) > 3:
        pair = [groups.pop(-1 if ladder else random.integers(len(groups))) for _ in range(2)]
        groups.append(f"({','.join(map(branch, pair))})")
    return parse_newick(f"({','.join(map(branch, groups))});")


def random_wordlist(random, tips, concepts, classes=4, missing=0.2, synonyms=0.15):
    """Noise, with gaps and synonyms. Each language has the first concept, which varies."""
    words = []
    for concept in range(concepts):
        kappa = random.integers(1, classes + 1)
        for tip in range(tips):
            if concept == 0:
                labels = [tip % 2]
            elif random.random() < missing:
                labels = []
            else:
                labels = random.integers(kappa, size=random.geometric(1 - synonyms))
            words += [Word(f"L{tip}", f"c{concept}", str(label)) for label in labels]
    return CognateMatrix.from_words(words)


def evolved_wordlist(random, tree, concepts, rate=1.0):
    """Each replacement brings a new word."""
    words = []
    for concept in range(concepts):
        classes = [0]
        for node, parent in enumerate(tree.parents[1:], 1):
            kept = random.random() < np.exp(-rate * tree.lengths[node])
            classes.append(classes[parent] if kept else node)
        words += [Word(tree.labels[tip], f"c{concept}", str(classes[tip])) for tip in tree.tips]
    return CognateMatrix.from_words(words)


def all_topologies(names):
    def insertions(group, name):
        yield (group, name)
        if isinstance(group, tuple):
            left, right = group
            yield from ((each, right) for each in insertions(left, name))
            yield from ((left, each) for each in insertions(right, name))

    groups = [names[1]]
    for name in names[2:]:
        groups = [each for group in groups for each in insertions(group, name)]
    return [f"{(names[0], *group)};" for group in groups]


def write_wordlist(path, rows, header="ID\tDOCULECT\tCONCEPT\tCOGID"):
    lines = ["\t".join(map(str, [number, *row])) for number, row in enumerate(rows, 1)]
    path.write_text("\n".join([header, *lines]) + "\n", encoding="utf-8")
    return path


def wordlist_with_kappas(random, tips, kappas):
    """Noise in which every class occurs. Every language has the first concept."""
    words = []
    for concept, kappa in enumerate(kappas):
        for tip in range(tips):
            size = random.choice([0, 1, 1, 1, 2, kappa]) or concept == 0
            labels = random.integers(kappa, size=int(size))
            words += [Word(f"L{tip}", f"c{concept:02}", str(label)) for label in labels]
        words += [Word(f"L{random.integers(tips)}", f"c{concept:02}", str(k)) for k in range(kappa)]
    return CognateMatrix.from_words(words)


def sides(tree):
    """Both sides of each inner branch."""
    return tree.splits() | {frozenset(tree.tip_names) - side for side in tree.splits()}


def thin_out(random, tree, share=0.4):
    """The tree without some of its inner branches."""
    inner = [node for node, below in enumerate(tree.children) if node and below]
    return tree.collapse({node for node in inner if random.random() < share})
