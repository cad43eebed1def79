"""Model names, and the model that each stands for."""

from typing import TYPE_CHECKING, NamedTuple

from cogtree.data.matrix import CognateMatrix
from cogtree.messages import CogtreeError

if TYPE_CHECKING:
    from cogtree.models.base import Model

DEFAULT_MODEL = "BIN+G"


class ModelName(NamedTuple):
    base: str
    gamma: bool = False
    ascertained: bool = False

    @classmethod
    def parse(cls, text: str) -> "ModelName":
        base, *suffixes = (part.strip() for part in text.upper().split("+"))
        if base != "BIN" or set(suffixes) - {"G", "G4", "ASC"}:
            raise CogtreeError(
                f"There is no model {text!r}. Choose BIN, BIN+G, BIN+ASC or BIN+G+ASC."
            )
        return cls(base, bool({"G", "G4"} & set(suffixes)), "ASC" in suffixes)

    def __str__(self) -> str:
        return self.base + "+G" * self.gamma + "+ASC" * self.ascertained

    def bind(self, data: CognateMatrix) -> "Model":
        from cogtree.models.binary import Binary

        return Binary(data, gamma=self.gamma, ascertained=self.ascertained)
