"""Random valid methods, from tests/random, must do on Weft just what they do on HotSpot's interpreter."""
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import ASM, TESTS, Context, Test

SOURCES = sorted(TESTS.glob("random/*/*.java"))
DEFAULT_SEEDS = range(1, 17)
SEEDS_IN_A_TEST = 4
ROUNDS = 3000
# Each collection moves and verifies the whole heap, so this mode gets a shorter run through the same phases.
STRESS_ROUNDS = 400


def check(context: Context, seeds: range, rounds: int, mode: list[str]) -> None:
    tools = context.compile("random", SOURCES)
    numbers = [str(seed) for seed in seeds]

    def driver(action: str, folder: Path) -> list[str]:
        return ["-cp", f"{tools}:{folder}", "driver.Driver", action, str(folder), str(rounds), *numbers]

    def generate_and_record(folder: Path) -> None:
        context.run([context.java, "-XX:TieredStopAtLevel=1", "-cp", f"{tools}:{ASM}", "generator.Generator", folder,
                     *numbers]).require_success()
        context.run([context.java, "-Xint", *driver("record", folder)]).require_success()

    programs = context.cached(f"random-{seeds[0]}-{seeds[-1]}-{rounds}", SOURCES, generate_and_record)
    result = context.run_vm([*context.vm, *mode, *driver("compare", programs)]).require_success()
    result.require_text(result.stdout, "".join(f"seed {seed}\n" for seed in seeds) + "done\n")


def tests(context: Context) -> Iterator[Test]:
    for mode, options in context.modes.items():
        for seeds in context.seed_batches(DEFAULT_SEEDS, SEEDS_IN_A_TEST):
            yield Test(f"random/{seeds[0]}-{seeds[-1]}:{mode}",
                       partial(check, context, seeds, STRESS_ROUNDS if mode == "stress" else ROUNDS, options))
