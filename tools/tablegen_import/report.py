"""Counts the patterns that are carried over, and says what the others wait for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Outcome:
    """What became of one pattern."""

    obstacles: list[str] = field(default_factory=list)  # Why it is left out or never matches.
    hooks: list[str] = field(default_factory=list)
    operations: list[str] = field(default_factory=list)

    def take(self, other: "Outcome") -> None:
        self.obstacles, self.hooks, self.operations = other.obstacles, other.hooks, other.operations


def ranked(groups: Iterable[list[str]]) -> list[tuple[str, int]]:
    counts = Counter(each for group in groups for each in dict.fromkeys(group))
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


class Report:
    def __init__(self) -> None:
        self.outcomes: list[Outcome] = []
        self.outside = 0  # Patterns for other features or hardware modes.
        self.addresses: set[str] = set()  # Hooks that an option may make needless.
        self.replaced: set[str] = set()  # Operations that an option has replaced.

    def lines(self) -> list[str]:
        carried = [each for each in self.outcomes if not each.obstacles]
        hooked = sum(bool(each.hooks) for each in carried)
        standard = sum(not each.hooks and not each.operations for each in carried)
        lines = [f"{len(carried)} of {len(self.outcomes)} patterns are carried over and "
                 f"{len(self.outcomes) - len(carried)} are lost. Of the former, {standard} have "
                 f"only standard operations, {len(carried) - hooked - standard} have other "
                 f"operations, and {hooked} wait for a hook."]
        if self.outside:
            lines[0] += f" {self.outside} more are for other features or hardware modes."
        work = [(f"write {name}{' or give its --address' * (name in self.addresses)}", count)
                for name, count in ranked(each.hooks for each in carried)]
        work += [(f"supply or replace {name}", count)
                 for name, count in ranked(each.operations for each in carried)
                 if name not in self.replaced]
        work += [(f"rewrite the {reason}", count)
                 for reason, count in ranked(each.obstacles for each in self.outcomes)]
        by_count: dict[int, list[str]] = {}
        for task, count in sorted(work, key=lambda each: -each[1]):
            by_count.setdefault(count, []).append(task)
        return lines + [f"for {count} pattern{'s' * (count > 1)}{' each' * (len(tasks) > 1)}: "
                        + "; ".join(tasks) for count, tasks in by_count.items()]
