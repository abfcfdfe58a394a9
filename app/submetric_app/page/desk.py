"""One person's dealings with a study, which the page and the terminal share."""

from dataclasses import dataclass, replace

from submetric.study import Answer, Progress, Prompt, Study
from submetric.study.answers import Reply
from submetric.study.invitations import invitations_of
from submetric.study.people import require_name
from submetric.study.prompting import expert_of


@dataclass(frozen=True)
class Desk:
    """`is_own` says that the questions are this expert's own, and not the shared queue's."""

    study: Study
    name: str
    is_own: bool

    @classmethod
    def of(cls, study: Study, name: str, own: bool = False) -> "Desk":
        """Unless `own`, one goes on where one was. A newcomer joins the panel, if there is one."""
        require_name(name)
        answers = [answer for answer, _ in study.history() if answer.simulation is None]
        if used := {answer.source for answer in answers if answer.by == name} & {"own", "shared"}:
            return cls(study, name, own or "own" in used)
        is_panel = any(answer.source == "own" for answer in answers) or invitations_of(study)
        return cls(study, name, own or bool(is_panel))

    @property
    def shows_resolved(self) -> bool:
        """Only the ruler narrows each distance as it goes."""
        return self.study.method_name == "ruler"

    def prompt(self) -> Prompt | None:
        return self.study.prompt(by=self._expert)

    def progress(self) -> Progress:
        progress = self.study.progress(by=self._expert)
        return replace(progress, can_undo=progress.can_undo and self._gave_the_last())

    def submit(self, token: str, reply: Reply) -> bool:
        return self._holds(token) and self.study.submit(token, reply, self.name)

    def undo(self, token: str) -> bool:
        """Never another's answer: one that comes after this check makes the token stale."""
        return self._holds(token) and self._gave_the_last() and self.study.undo(token, self.name)

    def saved(self, token: str) -> Answer | None:
        """This person's answer under that token, unless it was withdrawn."""
        answer, undo = self.study.receipt(token, self.name) or (None, None)
        return answer if answer and answer.by == self.name and undo is None else None

    def has_just_undone(self) -> bool:
        """Whether the last thing that this person did was an undo."""
        own = [(answer, undo) for answer, undo in self.study.history() if answer.by == self.name]
        return any(undo and undo.time >= own[-1][0].time for _, undo in own)

    def is_new(self) -> bool:
        """Whether this person has never answered, not even to withdraw it."""
        history = self.study.history()
        return not any(one.by == self.name and one.source != "imported" for one, _ in history)

    def sharers(self) -> list[str]:
        """Who gave each answer that stands on the shared queue, if that is where this desk is."""
        return [
            answer.by
            for answer, undo in ([] if self.is_own else self.study.history())
            if answer.source == "shared" and answer.simulation is None and undo is None
        ]

    @property
    def _expert(self) -> str | None:
        return self.name if self.is_own else None

    def _holds(self, token: str) -> bool:
        return expert_of(token, self.name) == self._expert

    def _gave_the_last(self) -> bool:
        return self.is_own or self.sharers()[-1:] == [self.name]
