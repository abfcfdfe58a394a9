"""Printing: results to standard output, and progress to standard error if it is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

_WIDEST = 120


class Page:
    """Standard output. Text is never read as markup, and no line ends in spaces."""

    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        self.width = min(self._console.width, _WIDEST) if self._console.is_terminal else _WIDEST

    def line(self, text: str = "", style: str = "") -> None:
        """One line, however long."""
        self._console.print(Text(text, style), soft_wrap=True)

    def paragraph(self, text: str | Text, indent: int = 0, style: str = "") -> None:
        self._print(
            Padding(Text(text, style) if isinstance(text, str) else text, (0, 0, 0, indent))
        )

    def columns(
        self, rows: Iterable[Sequence[str | Text]], indent: int = 0, widths: Sequence[int] = ()
    ) -> None:
        """Aligned cells. Columns past `widths` take the room that they need, and wrap."""
        table = Table.grid(padding=(0, 2))
        rows = list(rows)
        for index in range(max(map(len, rows), default=0)):
            table.add_column(width=widths[index] if index < len(widths) else None, overflow="fold")
        for row in rows:
            table.add_row(*row)
        self._print(Padding(table, (0, 0, 0, indent)))

    def _print(self, block: Padding) -> None:
        options = self._console.options.update(width=self.width)
        for segments in self._console.render_lines(block, options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self._console.print(line, soft_wrap=True)


def progress_bar(title: str) -> Progress:
    return Progress(
        TextColumn(title),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )


@contextmanager
def working(title: str) -> Iterator[Callable[[int, int], object]]:
    """Show that a step is under way. Tell it how many items are done, and of how many, if known."""
    with progress_bar(title) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
