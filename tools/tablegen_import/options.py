"""What the user chooses about a translation."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Offsets:
    lowest: int
    highest: int
    step: int = 1


# A register, a frame slot, a constant whose operand states its range, a constant in a range, or a
# fixed number.
AddressPart = Literal["reg", "slot", "imm"] | Offsets | int


@dataclass
class Options:
    namespace: str | None = None
    pointer: str | None = None
    strict: bool = False
    processor: str | None = None
    features: dict[str, bool] = field(default_factory=dict)  # By their names for -mattr.
    hardware_mode: str | None = None
    # For each ComplexPattern that is a base and an offset. None leaves the range to its operand.
    base_offsets: dict[str, Offsets | None] = field(default_factory=dict)
    addresses: dict[str, list[AddressPart]] = field(default_factory=dict)  # For any other.
    halves: bool = False
    stack_pointer: str | None = None
    # For each node that tests a condition, the node that compares for it, if there is one.
    conditionals: dict[str, str | None] = field(default_factory=dict)
    condition_codes: dict[str, int] = field(default_factory=dict)  # By ctisel's comparisons.
    syntaxes: dict[str, str] = field(default_factory=dict)  # For each Operand.
    reserved: list[str] = field(default_factory=list)
