"""Model names, and the model that each stands for."""

from typing import TYPE_CHECKING, NamedTuple

from cogtree.data.bitvector import describe_subsets, take_subset
from cogtree.data.matrix import CognateMatrix
from cogtree.messages import CogtreeError

if TYPE_CHECKING:
    from cogtree.models.base import Model

DEFAULT_MODEL = "BIN+G"

_BASES = {name.upper(): name for name in ("BIN", "MK", "GTR", "COGs", "COG")}


class ModelName(NamedTuple):
    base: str
    gamma: bool = False
    ascertained: bool = False
    kappa: int | None = None

    @classmethod
    def parse(cls, text: str, kappa: int | None = None) -> "ModelName":
        base, *suffixes = (part.strip() for part in text.upper().split("+"))
        allowed = {"G", "G4", "ASC"} if base == "BIN" else set()
        if base not in _BASES or set(suffixes) - allowed:
            raise CogtreeError(
                f"There is no model {text!r}. Choose BIN (with +G, +ASC or both), "
                "or, with --kappa, one of MK, GTR, COGs and COG."
            )
        return cls(_BASES[base], bool({"G", "G4"} & set(suffixes)), "ASC" in suffixes, kappa)

    def __str__(self) -> str:
        return self.base + "+G" * self.gamma + "+ASC" * self.ascertained

    def select(self, data: CognateMatrix) -> CognateMatrix:
        """The concepts that this model takes."""
        if self.kappa is not None:
            return take_subset(data, self.kappa)
        if self.base != "BIN":
            raise CogtreeError(
                f"{self} takes only concepts with one number of classes, so it needs --kappa. "
                + describe_subsets(data)
            )
        return data

    def bind(self, data: CognateMatrix) -> "Model":
        """`data` must come from `select`."""
        if self.base == "BIN":
            from cogtree.models.binary import Binary

            return Binary(data, gamma=self.gamma, ascertained=self.ascertained)
        from cogtree.models.bitvector import Bitvector

        return Bitvector(data, self.base)
