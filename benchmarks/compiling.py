"""Times whole compiles of behavior files: `python -m benchmarks.compiling`.

A compile is everything from source text to Lua text, checked against the real builtins. It has
no ticks and no peers, so it is not one of the runner's workloads.
"""

import statistics
import time
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from jostle.scripts.behavior_units import describe_host
from jostle_api.catalogue import Catalogue
from jostle_api.limits import Limits
from jostle_dsl.compiler import compile_behaviors
from jostle_dsl.environment import Environment

# Fifty lines. Each copy has its own number in place of NN.
SENTRY = """\
behavior SentryNN
  intent "Walk a route, and shoot at a player who comes close."
  param reach = 6 in 1..20 "how far it sees (m)"
  var route = [(0, 0), (NN, 0), (4, 3)]
  var stats = {shots: 0, hp: 10}

  fn threat(target: node) -> number
    let gap = distance(self, target)
    return clamp(1 - gap / reach, 0, 1) * (1 + stats.shots % 3)
  end

  on collide "bullet"
    stats.hp -= max(1, round(impact / 2))
    if stats.hp <= 0
      emit "down" with {at: self.position, by: other.name}
      destroy self
    end
  end

  state Patrol
    on tick
      move self toward route[0] at 2.5
      if (self.position - route[0]).length < 0.1
        route.push(route.remove_at(0))
      end
      every 0.25 seconds
        let player = nearest("player", reach)
        if player and threat(player) > 0.2 then go to Attack end
      end
    end
  end

  state Attack
    on enter
      self.color = #ff8800
      for i, target in find_tagged("player")
        if distance(self, target) > reach then continue end
        repeat 3 times
          look self at target
          apply_impulse(target, direction(self, target) * 4)
          stats.shots += 1
          log "sentry NN fires shot {stats.shots} at player {i}"
          wait 0.2 seconds
        end
      end
      go to Patrol
    end
  end
end

"""


def sentries(lines: int) -> str:
    copies = lines // SENTRY.count("\n")
    return "".join(SENTRY.replace("NN", str(number)) for number in range(copies))


def past_the_limits(limits: Limits) -> dict[str, tuple[str, str]]:
    """By title: a source, and the code that must refuse it."""
    deep = limits.nesting * 100
    blocks = "on tick\n" + "if true\n" * deep + "end\n" * (deep + 1)
    return {
        "past the size limit": (SENTRY * (limits.source // len(SENTRY) + 1), "too-large"),
        f"{deep:,} brackets deep": ("var a = " + "(" * deep + "1" + ")" * deep, "too-deep"),
        f"{deep:,} blocks deep": (blocks, "too-deep"),
    }


def time_compiles(source: str, host: Environment, runs: int, refusal: str | None) -> list[float]:
    """Milliseconds of processor time for each run. A run with the wrong outcome ends it all."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        compiled = compile_behaviors(source, "sentries.behavior", host)
        times.append((time.process_time() - started) * 1000)
        codes = [each.code for each in compiled.diagnostics]
        if codes != ([refusal] if refusal else []) or bool(compiled.lua) == bool(refusal):
            raise SystemExit(f"expected {refusal or 'a clean compile'}, but got {codes[:3]}")
    return times


def main(
    lines: Annotated[int, typer.Option(min=50, help="Lines in the smaller file.")] = 2000,
    runs: Annotated[int, typer.Option(min=1, help="Timed compiles of each file.")] = 5,
) -> None:
    """Time the compile of a file and of one ten times as long, and the refusal of too much."""
    limits = Limits()
    host = describe_host(Catalogue(), limits)
    time_compiles(sentries(50), host, 1, None)  # the first compile also loads the parser
    table = Table("source", box=None, pad_edge=False)
    for heading in ("median", "range"):
        table.add_column(heading, justify="right")

    def add_row(title: str, source: str, refusal: str | None = None) -> float:
        times = time_compiles(source, host, runs, refusal)
        median = statistics.median(times)
        table.add_row(title, f"{median:.1f}", f"{min(times):.1f}–{max(times):.1f}")
        return median

    source = sentries(lines)
    written = source.count("\n")
    small = add_row(f"{written:,} lines", source)
    large = add_row(f"{written * 10:,} lines", sentries(written * 10))
    for title, (source, code) in past_the_limits(limits).items():
        add_row(f"refused: {title}", source, code)
    console = Console(markup=False, highlight=False)
    console.print(f"\nCompiling behaviors: {runs} runs each, in ms of processor time")
    console.print(table)
    console.print(f"Ten times the lines take {large / small:.1f} times as long.")


if __name__ == "__main__":
    typer.run(main)
