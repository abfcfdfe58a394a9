"""How hard a run tries."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

Value = TypeVar("Value")


class Profile(StrEnum):
    QUICK = "quick"
    DEEP = "deep"


@dataclass(frozen=True)
class Settings:
    profile: Profile = Profile.QUICK
    seed: int = 0
    timeout: float | None = None

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise ValueError(f"the time limit must be above 0 seconds, not {self.timeout}")

    @property
    def seconds(self) -> float:
        """The limit on one trial. It is far above what any needs, so no result depends on it."""
        return self.timeout or self.pick(1200, 14400)

    def pick(self, quick: Value, deep: Value) -> Value:
        return deep if self.profile is Profile.DEEP else quick
