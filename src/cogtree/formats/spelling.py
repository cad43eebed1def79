"""Names that were typed in more than one way."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable


def find_respellings(uses: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map each stray spelling to the usual one.

    A use is a name and its partner: a language and a concept, either way round.
    Names that differ only in case, spacing or a final full stop are one name, unless the rarer
    has entries of its own for most of the other's partners.
    """
    partners = defaultdict(set)
    for name, partner in uses:
        partners[name].add(partner)
    usual: dict[str, str] = {}
    respellings = {}
    for name in sorted(partners, key=lambda name: (-len(partners[name]), name)):
        folded = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
        first = usual.setdefault(folded, name)
        if 2 * len(partners[name] & partners[first]) <= len(partners[first]):
            respellings[name] = first
    return respellings
