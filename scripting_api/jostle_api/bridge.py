"""The VM, and the calls that cross between it and Python."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from itertools import chain
from time import perf_counter
from typing import Any, Final

from jostle_api import interrupts, signals
from jostle_api.limits import MEGABYTE, Limits
from jostle_api.plain_locale import locale_for
from jostle_api.portable_state import Lender
from jostle_api.values import Handle
from jostle_api.vm import can_cap_memory, choose_vm, runtime_source
from jostle_api.wire import Remains, Wire, encode_text
from jostle_physics.errors import BadTypeError, BadValueError, JostleError
from jostle_physics.state import StateTable

# Requests that the bridge answers itself; lua/wire.lua and lua/bridge.lua make them.
_GROW_WIRE, _POLL, _LIFT_CAP, _RESTORE_CAP = -1, -2, -3, -4
# These run no script, and must answer however much the scripts hold.
_READING_ENTRIES: Final = frozenset({b"everything", b"variables", b"params", b"get_data"})
# The runtime itself, and room for it to report that scripts have used up theirs.
_RUNTIME_BYTES: Final = 32 * MEGABYTE
_CLOSED: Final = "this host is closed"


class Outcome(IntEnum):
    """How a call from Lua ended; lua/bridge.lua acts on it."""

    DONE = 0
    REFUSED = 1
    INTERRUPTED = 2


_DONE: Final = int(Outcome.DONE)


class Bridge:
    def __init__(
        self,
        vm: str | None,
        limits: Limits,
        node_by_id: Callable[[int, Remains | None], Handle],
        on_destroyed: Callable[[list[int]], None],
    ) -> None:
        self.vm, self._lupa = choose_vm(vm)
        self.signals, self._on_destroyed = signals.new_signals(), on_destroyed
        self.depth = 0  # how many calls into Lua are under way
        # Run once, before Python next does anything else.
        self.catch_up: Callable[[], None] | None = None
        # The last refusal's message, and the exception of a game's own code behind it.
        self.cause: tuple[str, BaseException] | None = None
        self._wire = Wire(self.signals, node_by_id, max_cells=limits.memory)
        self._interruption: BaseException | None = None
        self._cap = 2 * limits.memory + _RUNTIME_BYTES if can_cap_memory(self.vm) else None
        self._seconds = 0.0  # spent on calls from Lua
        self._functions: list[tuple[str, Callable[..., object]]] = []
        self._lender: Lender | None = None
        self._enter: Callable[..., bytes | None] | None = None

    def boot(
        self,
        table: StateTable,
        builtins: Sequence[tuple[str, Callable[..., object]]],
        services: Mapping[str, Callable[..., object]],
    ) -> None:
        """Start the runtime. Builtins are numbered from 1, in their order."""
        numbers = {name: number for number, name in enumerate(services, len(builtins) + 1)}
        self._functions = [("services", lambda: numbers), *builtins, *services.items()]
        # The runtime measures use between slices of steps. This harder stop, which garbage counts
        # towards, is for one allocation that is too large in itself.
        self._lua = self._lupa.LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            max_memory=self._cap,
        )
        arrays: list[tuple[int, Any]] = [
            (table.rows.ctypes.data, table.cells),
            (table.moved.ctypes.data, table.moved.data),
            (self.signals.buffer_info()[0], self.signals),
            (self._wire.cells.buffer_info()[0], self._wire.cells),
            (table.entangled.ctypes.data, table.entangled.data),
        ]
        self._lender = Lender(table, self._lua) if self.vm == "lua" else None
        shared = [*chain(*arrays), self._lender and self._lender.lend]
        locale = locale_for(self.vm)
        start, called = locale.into_lua(self._lua.execute), locale.out_of_lua(self._called_from_lua)
        self._enter = locale.into_lua(
            start(runtime_source(b"boot"), runtime_source, called, *shared)
        )

    def close(self) -> None:
        """Free the VM, which Python's collector cannot do while Lua holds the callbacks."""
        self._enter, self._lua, self._lender, self._functions = None, None, None, []

    def enter(self, entry: bytes, *arguments: object) -> Any:
        """Call one of the functions of lua/entries.lua."""
        strings = self._enter_raw(entry, self._wire.write(list(arguments)) if arguments else None)
        return None if strings is None else self._wire.read(strings)[0]

    def tell(self, entry: bytes, *numbers: float) -> None:
        """As `enter`, without the wire, for what takes only numbers and gives nothing."""
        self._enter_raw(entry, None, *numbers)

    def tell_doubles(self, entry: bytes, numbers: "array[float] | memoryview") -> None:
        """As `tell`, for many numbers: they go bare in the wire's buffer, and it gets the count."""
        self._wire.write_doubles(numbers)
        self.tell(entry, len(numbers))

    def enter_for_bytes(self, entry: bytes) -> bytes:
        """The result as it is on the wire: equal results give equal bytes."""
        strings = self._enter_raw(entry, None)
        return self._wire.raw() + (strings or b"")

    def _enter_raw(self, entry: bytes, strings: bytes | None, *numbers: float) -> bytes | None:
        if self._enter is None:
            raise JostleError(_CLOSED)
        enter, lua, depth = self._enter, self._lua, self.depth
        is_reading = entry in _READING_ENTRIES
        try:
            self.depth = depth + 1
            if is_reading:
                self._set_capped(lua, False)
            return enter(entry, strings, *numbers)
        except BaseException as error:
            # Ctrl-C can also strike outside the guard of `_called_from_lua`, and come through lupa.
            interruption = self._interruption if isinstance(error, Exception) else error
            if interruption is None and str(error).startswith("interrupted"):
                interruption = KeyboardInterrupt()
            if depth == 0:
                self._interruption = None
                self._set_capped(lua, False)
                enter(b"recover_from_interrupt", None)
                self._set_capped(lua, True)
            if interruption is None:
                raise JostleError(f"the script runtime failed: {error}") from error
            raise interruption from None
        finally:
            self.depth = depth
            if self._lender:
                self._lender.take_back()
            if is_reading:
                self._set_capped(lua, True)
            self._cross()

    def _set_capped(self, lua: Any, is_capped: bool) -> None:
        if self._cap:
            lua.set_max_memory(self._cap if is_capped else 0)

    def _cross(self) -> None:
        """Take in what scripts have spawned and destroyed by themselves."""
        if owed := self.catch_up:
            self.catch_up = None
            owed()
        if self.signals[signals.DESTROYED]:
            self._on_destroyed(signals.take_destroyed(self.signals))

    def _serve(self, request: int) -> float:
        if request == _GROW_WIRE:
            self._wire.grow()
        elif request == _POLL:
            interrupts.raise_if_overdue()
        else:
            self._set_capped(self._lua, request != _LIFT_CAP)
        return self._seconds

    def _called_from_lua(
        self, number: int, strings: bytes | None, *plain: object
    ) -> tuple[object, ...] | float:
        """Without `strings`, the call is direct: nothing is on the wire, either way."""
        if number < 0:
            return self._serve(number)
        if not self._functions:  # a builtin has closed the host
            self._interruption = JostleError(_CLOSED)
            return int(Outcome.INTERRUPTED), b""
        began = perf_counter()
        name, function = self._functions[number]
        try:
            if self._lender:
                self._lender.take_back()
            self._cross()
            if strings is None:
                results: Any = function(*plain)
                return _DONE, *results
            result = function(*self._wire.read(strings))
            try:
                return _DONE, self._wire.write(result)
            except (BadTypeError, BadValueError) as error:
                raise type(error)(f"{name}: its result {error}") from None
        except Exception as error:
            return int(Outcome.REFUSED), encode_text(self._refusal(name, error))
        except BaseException as interruption:
            self._interruption = interruption
            return int(Outcome.INTERRUPTED), b""
        finally:
            self._seconds += perf_counter() - began

    def _refusal(self, name: str, error: Exception) -> str:
        if isinstance(error, JostleError):
            return str(error)
        message = f"{name} raised {type(error).__name__}: {error}"
        self.cause = (message, error)
        return message
