"""A line to type commands in, with a history."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input


class CommandLine(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)", "history", key_display="↑↓"),
        Binding("down", "recall(1)", show=False),
        Binding("escape", "app.leave_command_line", "back to the map"),
    ]

    def __init__(self) -> None:
        placeholder = "Press / and type a command, such as help"
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False)
        self._history: list[str] = []
        self._place = 0

    def take(self) -> str:
        """Empties the line into the history."""
        line, self.value = self.value.strip(), ""
        if line and self._history[-1:] != [line]:
            self._history.append(line)
        self._place = len(self._history)
        return line

    def action_recall(self, step: int) -> None:
        self._place = max(0, min(len(self._history), self._place + step))
        self.value = [*self._history, ""][self._place]
        self.cursor_position = len(self.value)
