"""`--plot`: traces against time, one above the other."""

import math
import warnings
from array import array
from pathlib import Path
from typing import Any, Final

from jostle.cli.outputs import refusal
from jostle.cli.terminal import printable
from jostle.cli.traces import Traces
from jostle_physics.extras import require

_FORMATS: Final = (".png", ".svg", ".pdf")
_MOST_WORDS: Final = 12  # different texts that get a level of their own on one axis


def check_plot(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise refusal(f"a plot's name must end in one of {', '.join(_FORMATS)}", path)
    require("matplotlib", "viewer")


def save_plot(traces: Traces, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = traces.columns
    with rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks
        figure = Figure((8, 0.8 + 2 * len(columns)), dpi=120, layout="constrained")
        panels = figure.subplots(len(columns), sharex=True, squeeze=False)[:, 0]
        for panel, (label, names) in zip(panels, columns.items(), strict=True):
            _draw_panel(panel, traces, label, names)
        panels[-1].set_xlabel("time (s)")
        figure.savefig(path)


def _draw_panel(panel: Any, traces: Traces, label: str, names: list[str]) -> None:
    """Text, such as the name of a state, is drawn as steps between levels."""
    times, series = array("d"), {name: array("d") for name in names}
    levels: dict[str, int] = {}
    for row in traces.rows():
        times.append(float(row["time"] or 0))
        for name, values in series.items():
            value = row.get(name)
            if isinstance(value, str):
                if len(levels) < _MOST_WORDS:
                    levels.setdefault(value, len(levels))
                value = levels.get(value)
            values.append(math.nan if value is None else value)
    for name, values in series.items():
        if name != f"{label}.z" or any(values):
            style = "steps-post" if levels else "default"
            panel.plot(times, values, label=name.rpartition(".")[2], drawstyle=style)
    if levels:
        panel.set_yticks(list(levels.values()), [printable(word)[:24] for word in levels])
    if len(names) > 1:
        panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    panel.set_title(printable(label), loc="left", fontsize=10)
    panel.grid(alpha=0.3)
    panel.spines[["top", "right"]].set_visible(False)
