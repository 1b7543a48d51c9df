"""Heddle's extension for gdb: the threads of the block that runs, where each waits, and a look at their variables.

Each GPU thread is a fiber, of which gdb knows only the one that runs. To show another, an unwinder makes that one's
stack the caller of the innermost frame. The program's registers and memory are never changed.
"""
import contextlib
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import gdb  # type: ignore
import gdb.unwinder  # type: ignore

BARRIERS = 16
SI_TKILL = -6
# As runtime/cpu/context.S leaves them on a fiber's stack: the integer registers, and the bytes of all.
SAVED_ON_X86 = (("r15", "r14", "r13", "r12", "rbx", "rbp", "rip"), 56)
SAVED_ON_ARM = ((*(f"x{number}" for number in range(19, 30)), "pc"), 160)
STEPPING = ("next", "step", "finish", "until", "advance")


class Layout(NamedTuple):
    """heddle_debugged_layout of runtime/cpu/reference/engine.c."""
    warp: int
    lane: int
    warp_size: int
    threads: int
    resident: int
    number: int
    live: int
    started: int
    at_exchange: int
    at_barrier: int
    lanes: int
    warp_bytes: int
    fiber_bytes: int
    warps: int
    block_id: int
    block_size: int


def read(address: int, form: str) -> tuple[int, ...]:
    return struct.unpack(form, gdb.selected_inferior().read_memory(address, struct.calcsize(form)))


@contextlib.contextmanager
def language_c() -> Iterator[None]:
    before = gdb.parameter("language")
    gdb.execute("set language c", to_string=True)
    try:
        yield
    finally:
        gdb.execute(f"set language {before}", to_string=True)


def address_of(symbol: str) -> int:
    with language_c():
        return int(gdb.parse_and_eval(f"(unsigned long)&{symbol}"))


class Block:
    def __init__(self) -> None:
        try:
            worker, = read(address_of("heddle_debugged_worker"), "Q")
        except gdb.error:
            worker = 0
        if not worker:
            raise gdb.GdbError("No kernel that was built for debugging is running.")
        self.layout = layout = Layout(*read(address_of("heddle_debugged_layout"), f"{len(Layout._fields)}Q"))
        warp, = read(worker + layout.warp, "Q")
        self.resident, = read(warp + layout.resident, "Q")
        self.warp_size, = read(worker + layout.warp_size, "I")
        self.threads, = read(worker + layout.threads, "I")
        self.running = read(warp + layout.number, "I")[0] * self.warp_size + read(worker + layout.lane, "I")[0]
        self.id = read(self.resident + layout.block_id, "3I")
        self.size = read(self.resident + layout.block_size, "3I")

    def warp_of(self, thread: int) -> int:
        return self.resident + self.layout.warps + thread // self.warp_size * self.layout.warp_bytes

    def is_among(self, thread: int, offset: int) -> bool:
        return bool(read(self.warp_of(thread) + offset, "Q")[0] >> thread % self.warp_size & 1)

    def has_stack(self, thread: int) -> bool:
        return self.is_among(thread, self.layout.live) and self.is_among(thread, self.layout.started)

    def saved_stack(self, thread: int) -> int:
        fiber = self.warp_of(thread) + self.layout.lanes + thread % self.warp_size * self.layout.fiber_bytes
        return read(fiber, "Q")[0]

    def state_of(self, thread: int) -> str:
        if thread == self.running:
            return "running"
        if not self.has_stack(thread):
            return "not started" if self.is_among(thread, self.layout.live) else "exited"
        if any(self.is_among(thread, self.layout.at_barrier + 8 * i) for i in range(BARRIERS)):
            return "waiting at a barrier"
        return "waiting for its warp" if self.is_among(thread, self.layout.at_exchange) else "ready"

    def name_of(self, thread: int) -> str:
        x, y, _ = self.size
        return f"({thread % x},{thread // x % y},{thread // x // y})"


class FrameId(NamedTuple):
    sp: Any
    pc: Any


class Focus(gdb.unwinder.Unwinder):  # type: ignore
    def __init__(self) -> None:
        super().__init__("heddle")
        self.stack = self.innermost = 0

    def __call__(self, frame: Any) -> Any:
        pointer = frame.read_register("sp")
        if not self.stack or int(pointer) != self.innermost:
            return None
        # gdb stops at a caller whose stack is below its callee's, so this frame claims the lowest.
        info = frame.create_unwind_info(FrameId(gdb.Value(1).cast(pointer.type), frame.read_register("pc")))
        is_arm = frame.architecture().name() == "aarch64"
        names, saved_bytes = SAVED_ON_ARM if is_arm else SAVED_ON_X86
        for name, value in zip(names, read(self.stack, f"{len(names)}Q")):
            info.add_saved_register(name, gdb.Value(value).cast(frame.read_register(name).type))
        info.add_saved_register("sp" if is_arm else "rsp", gdb.Value(self.stack + saved_bytes).cast(pointer.type))
        return info

    def move_to(self, stack: int) -> None:
        if stack != self.stack:
            self.stack, self.innermost = stack, int(gdb.newest_frame().read_register("sp")) if stack else 0
            gdb.invalidate_cached_frames()


focus = Focus()
gdb.unwinder.register_unwinder(None, focus, replace=True)


def is_of_program(frame: Any) -> bool:
    """Only the program's own device functions have the ids."""
    try:
        block = frame.block()
    except RuntimeError:
        return False
    while block and not block.function:
        block = block.superblock
    return bool(block) and any(symbol.name == "gridDim" for symbol in block)


def select_thread(block: Block, thread: int) -> Any:
    """Returns its innermost frame in the program's own code, or None."""
    focus.move_to(0 if thread == block.running else block.saved_stack(thread))
    frame = gdb.newest_frame()
    while frame and focus.stack and int(frame.read_register("sp")) == focus.innermost:
        frame = frame.older()
    while frame and not is_of_program(frame):
        frame = frame.older()
    if frame:
        frame.select()
    return frame


def place_of(block: Block, thread: int) -> str:
    frame = select_thread(block, thread) if block.has_stack(thread) else None
    line = frame and frame.find_sal()
    return f", in {frame.name()} at {line.symtab.filename}:{line.line}" if line and line.symtab else ""


class Group(gdb.Command):  # type: ignore
    """Look at the GPU threads of the block that runs."""


class Threads(gdb.Command):  # type: ignore
    """List the threads of the block that runs, and where each is."""

    def invoke(self, _argument: str, _from_tty: bool) -> None:
        block, stack, level = Block(), focus.stack, gdb.selected_frame().level()
        states = [block.state_of(thread) + place_of(block, thread) for thread in range(block.threads)]
        focus.move_to(stack)
        gdb.execute(f"select-frame level {level}")
        print("Block ({},{},{}):".format(*block.id))
        first = 0
        for thread, state in enumerate(states):
            if thread + 1 == len(states) or states[thread + 1] != state:
                names = block.name_of(first) + (f" to {block.name_of(thread)}" if thread > first else "")
                print(f"  {names:24} {state}")
                first = thread + 1


class Thread(gdb.Command):  # type: ignore
    """Show the frames and variables of another thread of the block.
Usage: gpu thread X[,Y[,Z]]
The program goes on in the thread that was running."""

    def invoke(self, argument: str, _from_tty: bool) -> None:
        block = Block()
        words = argument.strip("() ").replace(",", " ").split()
        ids = [int(word) for word in words if word.isdecimal()] + [0, 0]
        if not 1 <= len(words) == len(ids) - 2 <= 3 or any(i >= size for i, size in zip(ids, block.size)):
            raise gdb.GdbError("Give the thread as X[,Y[,Z]], in a block of {} x {} x {}.".format(*block.size))
        thread = ids[0] + block.size[0] * (ids[1] + block.size[1] * ids[2])
        if not block.has_stack(thread):
            raise gdb.GdbError(f"Thread {block.name_of(thread)} has {block.state_of(thread)}.")
        select_thread(block, thread)
        print(f"Thread {block.name_of(thread)}, {block.state_of(thread)}:")
        gdb.execute("frame")


def running_thread() -> tuple[int, ...] | None:
    with contextlib.suppress(gdb.GdbError):
        block = Block()
        return (*block.id, block.running)
    return None


class IsStepped(gdb.Function):  # type: ignore
    """Whether the GPU thread that runs is the one that is being stepped."""

    thread: tuple[int, ...] | None = None

    def invoke(self) -> bool:
        return running_thread() in (self.thread, None)


is_stepped = IsStepped("_gpu_is_stepped")
conditions: list[tuple[Any, str | None]] = []


class BeforeGoingOn(gdb.Command):  # type: ignore
    """Return to the thread that runs. With an argument, keep other threads from stopping at breakpoints."""

    def invoke(self, argument: str, _from_tty: bool) -> None:
        focus.move_to(0)
        restore_conditions(None)
        is_stepped.thread = running_thread() if argument else None
        for point in gdb.breakpoints() if is_stepped.thread else ():
            if point.type == gdb.BP_BREAKPOINT and not point.pending:
                before = point.condition
                with contextlib.suppress(gdb.error):
                    point.condition = "$_gpu_is_stepped()" + (f" && ({before})" if before else "")
                    conditions.append((point, before))


def restore_conditions(_event: Any) -> None:
    while conditions:
        point, before = conditions.pop()
        if point.is_valid():
            point.condition = before


def after_raise(_event: Any) -> None:
    """That is how the checker stops, deep in its own code."""
    with contextlib.suppress(gdb.GdbError, gdb.error):
        block = Block()
        if gdb.parse_and_eval("$_siginfo")["si_code"] == SI_TKILL and select_thread(block, block.running):
            gdb.execute("frame")


Group("gpu", gdb.COMMAND_RUNNING, prefix=True)
Threads("gpu threads", gdb.COMMAND_RUNNING)
Thread("gpu thread", gdb.COMMAND_RUNNING)
BeforeGoingOn("heddle-go-on", gdb.COMMAND_OBSCURE)
for command in (*STEPPING, "continue", "run"):
    gdb.execute(f"define hook-{command}\nheddle-go-on {'alone' if command in STEPPING else ''}\nend")
gdb.events.stop.connect(restore_conditions)
gdb.events.stop.connect(after_raise)
gdb.events.exited.connect(restore_conditions)
