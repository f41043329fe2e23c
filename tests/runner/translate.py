"""The threaded code that -Xprint:code shows for the methods in tests/translate."""
import re
from functools import partial
from typing import Iterator

from .core import TESTS, Context, Result, Test

FOLDER = TESTS / "translate"
CLAIM = re.compile(r'// (\w+): has "(.*)", lacks "(.*)"\n.*? (\w+)\(')
FINAL_CLAIM = re.compile(r'// has "(.*)", lacks "(.*)"\n.*? (\w+)\(')


def run(context: Context, name: str, *options: str) -> Result:
    """`name` is a class, a dot and the argument for it."""
    classes = context.compile("translate", sorted(FOLDER.glob("*.java")))
    return context.run_vm([*context.vm, *options, "-cp", classes, *name.split(".", 1)]).require_success()


def print_code(context: Context, method: str, *options: str) -> Result:
    return run(context, method, *options, f"-Xprint:code={method}")


def first_level(context: Context) -> None:
    result = print_code(context, "Samples.[a-z]*", "-Xopt:none,forward", "-Xdecode:eager")
    result.require_text(result.stdout, (FOLDER / "Samples.out").read_text())


def one_for_each_bytecode(context: Context) -> None:
    result = print_code(context, "Samples.arithmetic", "-Xopt:none", "-Xdecode:eager")
    instructions = [re.search(r"\d  (?:s\d+ = )?([a-z_]+)", line) for line in result.stdout.strip().splitlines()[1:]]
    result.require_text(" ".join(found[1] if found else "-" for found in instructions),
                        "move move imul constant iadd move constant move imul move constant ishr isub return_value")


def check_last_listing(result: Result, has: str, lacks: str, expected: bool) -> None:
    listings = [text.partition("\n")[2] for text in result.stdout.split("\n\n") if "optimised code, " in text]
    result.require(listings, "no optimised code for calls was printed")
    holds = bool(re.search(has, listings[-1])) and not re.search(lacks, listings[-1])
    result.require(holds == expected, listings[-1])


def optimised(context: Context, name: str, has: str, lacks: str, method: str) -> None:
    """The claim holds with the pass, and fails without it."""
    for options, expected in [("-Xopt:hot,verify", True), (f"-Xopt:hot,verify,-{name}", False)]:
        check_last_listing(print_code(context, f"Passes.{method}", options), has, lacks, expected)


def adapted(context: Context, has: str, lacks: str, method: str) -> None:
    """No loop enters optimised code, which would inline the method and leave its own code unused."""
    result = print_code(context, f"Adapting.{method}", "-Xopt:hot,verify,-osr", "-Xmx8m")
    check_last_listing(result, has, lacks, True)


def superseded_code_is_freed(context: Context) -> None:
    """Forty versions of a switch that grows by a case take over 20 KB."""
    result = run(context, "Adapting.free", "-Xopt:hot")
    result.require(int(result.stdout) > 20_000, "too little code was freed")


def tests(context: Context) -> Iterator[Test]:
    if not context.on_hotspot:
        if context.primary:
            yield Test("translate/first-level", partial(first_level, context))
            yield Test("translate/one-for-each-bytecode", partial(one_for_each_bytecode, context))
        for claim in CLAIM.findall((FOLDER / "Passes.java").read_text()):
            yield Test(f"translate/{claim[0]}/{claim[3]}", partial(optimised, context, *claim))
        for claim in FINAL_CLAIM.findall((FOLDER / "Adapting.java").read_text()):
            yield Test(f"translate/adapting/{claim[2]}", partial(adapted, context, *claim))
        yield Test("translate/adapting/superseded", partial(superseded_code_is_freed, context))
