"""Reads the built engines, to confirm that the compiler has kept each one's strategy."""
import re
import subprocess
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from .core import Context, Failure, Skipped, Test

# A jump through a fixed address is a tail call to another library.
INDIRECT_JUMP = re.compile(r"(?:notrack )?(?:jmp +\*(?!.*\(%rip\))|br\tx)")
INDIRECT_CALL = re.compile(r"call +\*(?!.*\(%rip\))|blr\t")
RETURN = re.compile(r"(?:repz )?ret\b")
BOUNDS_CHECK = re.compile(r"cmp\b")
ABSOLUTE_RELOCATION = re.compile(r"R_X86_64_64\b|R_AARCH64_ABS64\b")
# An Engine's three members, and its place in the list.
MAX_RELOCATIONS = 4

Functions = dict[str, list[str]]


def objdump(context: Context, engine: str, *options: str) -> str:
    library: Path = context.build / f"vm/run/libengine_{engine}.a"
    return subprocess.run([context.objdump, *options, library], check=True, capture_output=True, text=True).stdout


def disassemble(context: Context, engine: str) -> Functions:
    parts = re.split(r"^[0-9a-f]+ <(.+)>:$", objdump(context, engine, "-d", "--no-show-raw-insn"), flags=re.M)
    return {name: re.findall(r"^ *[0-9a-f]+:\t(.*)", body, re.M) for name, body in zip(parts[1::2], parts[2::2])}


def count(pattern: re.Pattern[str], instructions: list[str]) -> int:
    return sum(1 for instruction in instructions if pattern.match(instruction))


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Failure(problem)


def handlers_of(functions: Functions, expected: int) -> Functions:
    handlers = {name: code for name, code in functions.items() if re.fullmatch(r"handler_\d+", name)}
    require(len(handlers) == expected, f"{len(handlers)} functions for {expected} handlers")
    return handlers


def shares_one_jump(functions: Functions, handler_count: int) -> None:
    code = functions["handle_switch"]
    jumps = [index for index, instruction in enumerate(code) if INDIRECT_JUMP.match(instruction)]
    require(len(jumps) == 1, f"{len(jumps)} indirect jumps")
    require(not count(BOUNDS_CHECK, code[jumps[0] - 5:jumps[0]]), "the switch checks its bounds")


def jumps_in_each_handler(name: str, functions: Functions, handler_count: int) -> None:
    """A branch has two jumps, which more than makes up for `leave`, which has none."""
    jumps = count(INDIRECT_JUMP, functions[name])
    require(jumps >= handler_count, f"{jumps} indirect jumps for {handler_count} handlers")


def calls_from_one_loop(functions: Functions, handler_count: int) -> None:
    calls = count(INDIRECT_CALL, functions["run_call"])
    require(calls == 1, f"the loop has {calls} indirect calls")
    jumping = [name for name, code in handlers_of(functions, handler_count).items() if count(INDIRECT_JUMP, code)]
    require(not jumping, f"these dispatch by themselves: {jumping[:10]}")


def never_grows_the_stack(functions: Functions, handler_count: int) -> None:
    """Whatever reaches the next handler by a call, and not by a jump, has to return afterwards."""
    dispatching = handlers_of(functions, handler_count)
    dispatching |= {name: code for name, code in functions.items() if name.startswith(("slow_", "run_poll"))}
    returning = [name for name, code in dispatching.items() if count(RETURN, code)]
    require(len(returning) == 1, f"only the handler of `leave` may return, but these do: {returning[:10]}")
    require(len(dispatching[returning[0]]) < 10, f"{returning[0]} is too long to be the handler of `leave`")


STRATEGIES: dict[str, Callable[[Functions, int], None]] = {
    "switch": shares_one_jump,
    "token": partial(jumps_in_each_handler, "handle_token"),
    "direct": partial(jumps_in_each_handler, "handle_direct"),
    "call": calls_from_one_loop,
    "tail": never_grows_the_stack,
}


def keeps_strategy(context: Context, library: str) -> None:
    engine = library if library != "wide" else "tail" if "tail" in context.engines else context.engines[0]
    require(engine in STRATEGIES, f"STRATEGIES in {__file__} has no check for this engine")
    if context.sanitized and engine != "tail":
        raise Skipped("a sanitized build is optimised too little")
    definition = re.search(r"HANDLER_COUNT (\d+)", (context.build / "vm/code/handler_list.h").read_text())
    assert definition
    STRATEGIES[engine](disassemble(context, library), int(definition[1]))


def costs_start_nothing(context: Context, engine: str) -> None:
    """The dynamic linker writes each absolute address at every start, whichever engine runs."""
    sections = objdump(context, engine, "-r").split("RELOCATION RECORDS FOR [")
    relocations = sum(len(ABSOLUTE_RELOCATION.findall(text)) for text in sections if not text.startswith(".debug"))
    require(0 < relocations <= MAX_RELOCATIONS, f"{relocations} relocations")


def is_chosen_by_name(context: Context) -> None:
    result = context.run_vm([*context.vm, "-Xdispatch:help"]).require_success()
    result.require([line.split()[0] for line in result.stdout.splitlines()] == context.engines, result.stdout)
    result = context.run_vm([*context.vm, "-Xdispatch:nothing", "-version"])
    result.require(result.status == 1 and "Unknown engine 'nothing'" in result.stderr, "it was not refused")


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    yield Test("engines/names", partial(is_chosen_by_name, context))
    for engine in context.engines + ["wide"] * context.has_wide:
        yield Test(f"engines/strategy:{engine}", partial(keeps_strategy, context, engine))
        if not context.sanitized:
            yield Test(f"engines/relocations:{engine}", partial(costs_start_nothing, context, engine))
