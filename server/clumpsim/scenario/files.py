"""From a file, or from its text, to a scenario."""

import os
from pathlib import Path

from clumpsim.errors import InputError, suggestion
from clumpsim.scenario.functions import read_commands
from clumpsim.scenario.model import Format, Scenario, Step
from clumpsim.scenario.schema import read_scenario

FILE_BYTES_MAX = 2**26
FORMATS: dict[str, Format] = {".toml": "toml", ".mcfunction": "mcfunction"}


def load(path: str | os.PathLike[str] | None = None) -> Scenario:
    """The scenario in a `.toml` or `.mcfunction` file; with no path, the built-in demo."""
    if path is None:
        return from_text(_read_text(_demo_path()), name="demo.toml")
    file = Path(path)
    if not file.exists():
        hint = suggestion(file.name, (other.name for other in file.parent.glob("*.*")))
        raise InputError(f"{file}: no such file{hint}")
    if file.is_dir() or file.suffix.lower() not in FORMATS:
        raise InputError(f"{file}: a source must be a {' or '.join(FORMATS)} file")
    return from_text(_read_text(file), FORMATS[file.suffix.lower()], str(file))


def from_text(text: str, format: Format = "toml", name: str = "scenario") -> Scenario:
    if format == "toml":
        return read_scenario(text, name)
    return Scenario(name, format, text, steps=(Step(read_commands(text, name)),))


def _demo_path() -> Path:
    """A wheel carries the demo in the package; a checkout has it in configs/."""
    package = Path(__file__).parents[1]
    shipped = package / "demo.toml"
    return shipped if shipped.exists() else package.parents[1] / "configs" / "demo.toml"


def _read_text(file: Path) -> str:
    try:
        if file.stat().st_size > FILE_BYTES_MAX:
            raise InputError(f"{file}: a source may be {FILE_BYTES_MAX // 2**20} MiB at most")
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file}:{line}: this is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
