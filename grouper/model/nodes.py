"""The elements of a user's matrix."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Nodes:
    """The rows of a matrix. They have no places, so they have no image and no pixels."""

    count: int

    kind: ClassVar[str] = "nodes"
    from_image: ClassVar[bool] = False
    shape: ClassVar[None] = None
    pixel: ClassVar[None] = None

    def __len__(self) -> int:
        return self.count
