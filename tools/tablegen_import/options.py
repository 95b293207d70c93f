"""What the user chooses about a translation."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Offsets:
    lowest: int
    highest: int
    step: int = 1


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
    syntaxes: dict[str, str] = field(default_factory=dict)  # For each Operand.
    reserved: list[str] = field(default_factory=list)
