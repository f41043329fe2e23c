"""-Xstats, -Xtrace, and what docs/tour.md, docs/optimizer.md and docs/dispatch.md quote."""
import json
import re
import shlex
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

from .core import ROOT, TESTS, Context, Failure, Result, Test

FOLDER = TESTS / "observe"
TOUR = ROOT / "docs/tour.md"
TOUR_RELEASE = 17
OPTIMIZER = ROOT / "docs/optimizer.md"
ROUNDS = 400_000
BYTECODES_IN_A_ROUND = 16


def run(context: Context, *arguments: str) -> Result:
    return context.run_vm([*context.vm, "-cp", context.compile("observe", sorted(FOLDER.glob("*.java"))), *arguments])


def statistics(context: Context, passes: str, rounds: int) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "d'été.json"
        result = run(context, f"-Xopt:{passes}", f"-Xstats:{file}", "Counted", str(rounds))
        result.require(result.status == 7 and not result.stderr, "the program did not run as usual")
        return json.loads(file.read_text())


def counts_in_a_round(context: Context, passes: str) -> dict:
    """What more rounds add to each figure, for each round. Rounding hides how two start-ups differ."""
    def flatten(report: dict) -> dict:
        figures = {key: value for key, value in report.items() if isinstance(value, int)}
        figures |= {f"{key}.{name}": count for key, value in report.items() if isinstance(value, dict)
                    for name, count in value.items() if not key.endswith("_code")}
        figures |= {entry["name"]: entry["count"] for entry in report["commonest_instructions"]}
        return figures | {f"{entry['first']} {entry['second']}": entry["count"] for entry in report["commonest_pairs"]}

    few, many = (flatten(statistics(context, passes, rounds)) for rounds in (ROUNDS, 2 * ROUNDS))
    counts = {key: round((many[key] - few.get(key, 0)) / ROUNDS) for key in many}
    return {key: count for key, count in counts.items() if count}


def counts_plain_code(context: Context) -> None:
    """A round is get_field, if, call, get_field, return, xor, add, add and jump. The two get_fields share a handler,
    and are followed by different ones, so only history predicts that handler's jump."""
    counts = counts_in_a_round(context, "none,forward")
    expected = {"dispatches": 9, "instructions": 9, "bytecodes": BYTECODES_IN_A_ROUND, "inline_caches.hits": 1,
                "last_target_mispredictions.shared_jump": 9, "last_target_mispredictions.own_jumps": 2,
                "get_field_i32": 2, "ixor iadd": 1}
    if any(counts.get(key) != count for key, count in expected.items()) or any("history" in key for key in counts):
        raise Failure(f"expected {expected}\nbut found {counts}")


def counts_bytecodes_alone(context: Context) -> None:
    counts = counts_in_a_round(context, "none")
    if not counts["dispatches"] == counts["bytecodes"] == BYTECODES_IN_A_ROUND:
        raise Failure(f"expected a dispatch for each bytecode, but found {counts}")


def counts_optimised_code(context: Context) -> None:
    counts = counts_in_a_round(context, "hot,-vector")
    options = json.loads((context.build / "meson-info/intro-buildoptions.json").read_text())
    fuses = next(option["value"] for option in options if option["name"] == "superinstructions")
    if (counts["bytecodes"] != BYTECODES_IN_A_ROUND or counts["instructions"] > 6 or "inline_caches.hits" in counts
            or (counts["dispatches"] < counts["instructions"]) != fuses):
        raise Failure(f"found {counts}")


def counts_vector_loops(context: Context) -> None:
    counts = counts_in_a_round(context, "hot")
    if counts != {"bytecodes": BYTECODES_IN_A_ROUND}:
        raise Failure(f"expected bytecodes and no dispatch, but found {counts}")


def reports_as_text(context: Context) -> None:
    result = run(context, "-Xstats", "-Xopt:hot", "Counted", "1000")
    for pattern in (r"^Dispatches +[1-9]", r"^Inline caches: [1-9]\d* hits, [1-9]\d* misses", r"^  optimised +[1-9]",
                    r"^  first level +[1-9]\d* +[1-9]\d* +[1-9]", r"^  history +[\d.]+% +[\d.]+%$", "^Commonest pairs"):
        result.require(re.search(pattern, result.stderr, re.M) and not result.stdout, f"nothing matches {pattern}")


def explains_mistakes(context: Context) -> None:
    for options, status, message in [(["-Xstats:/absent/file"], 1, "Cannot open /absent/file for -Xstats"),
                                     (["-Xstats:/dev/full"], 0, "Cannot write the statistics to /dev/full"),
                                     (["-Xstats", "-Xtrace:A.b"], 1, "cannot be used together"),
                                     (["-Xtrace:"], 1, "-Xtrace needs a method"),
                                     (["-Xtrace:Traced.absent"], 0, "no method that matches Traced.absent has run")]:
        result = run(context, *options, "Traced")
        result.require(result.status == status and message in result.stderr, f"expected: {message}")


def traces(context: Context, mode: str) -> None:
    result = run(context, *context.modes[mode], "-Xtrace:Traced.follow", "Traced").require_success()
    result.require_text(result.stdout, "0.25\n")
    result.require_text(result.stderr, (FOLDER / "Traced.out").read_text())


def example_of(context: Context, page: Path) -> tuple[Path, list[str]]:
    """The classes of a page's first program, and the arguments of its first `weft` command."""
    text = page.read_text("utf-8")
    arguments = shlex.split(re.findall(r"^    weft (.*)", text, re.M)[0])

    def compile_source(folder: Path) -> None:
        source = folder / f"{arguments[-1]}.java"
        source.write_text(re.findall(r"```java\n(.*?)```", text, re.S)[0])
        context.run([context.javac, source]).require_success()

    return context.cached(page.stem, [page], compile_source), arguments


def listings_are_current(context: Context) -> None:
    """Each heading adds its pass to those before it, and its listing is then the last that is printed."""
    classes, (option, *arguments) = example_of(context, OPTIMIZER)
    steps = re.findall(r"^### `(\w+)`\n.*?```text\n(.*?)```", OPTIMIZER.read_text("utf-8"), re.S | re.M)
    if not steps:
        raise Failure("the page quotes nothing")
    for name, listing in steps:
        option += f",{name}"
        result = context.run_vm(["bash", "-c", '"$@" 2>&1', "-", *context.vm, "-cp", classes, option, *arguments])
        last = result.require_success().stdout.strip().split("\n\n")[-1]
        result.require_text(re.sub(r"\d{11,}", "ADDRESS", last) + "\n", listing)


def tour_is_current(context: Context) -> None:
    """The excerpts follow one another in the real output, apart from indentation. `...` stands for any lines."""
    text = TOUR.read_text("utf-8")
    classes, arguments = example_of(context, TOUR)
    result = context.run_vm(["bash", "-c", '"$@" 2>&1', "-", *context.vm, "-cp", classes, *arguments]).require_success()

    def comparable(line: str) -> str:
        """Another release's library allocates other objects, and so numbers them differently."""
        return line.strip() if context.release == TOUR_RELEASE else re.sub(r"#\d+| +", "", line)

    actual = "".join(comparable(line) + "\n" for line in result.stdout.splitlines())
    excerpts = [excerpt for block in re.findall(r"```text\n(.*?)```", text, re.S)
                for excerpt in re.split(r"^ *\.\.\.\n", block, flags=re.M) if excerpt]
    result.require(excerpts, "the tour quotes nothing")
    for excerpt in excerpts:
        _, found, actual = actual.partition("".join(comparable(line) + "\n" for line in excerpt.splitlines()))
        result.require(found, f"the output lacks, at this point:\n{excerpt}")
    result.require(not actual, "the tour stops before the output does")


def shows_a_real_engine() -> None:
    if (ROOT / "vm/run/dispatch/token.c").read_text() not in (ROOT / "docs/dispatch.md").read_text("utf-8"):
        raise Failure("docs/dispatch.md does not quote token.c as it is")


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    yield Test("observe/stats-plain", partial(counts_plain_code, context))
    yield Test("observe/stats-bytecodes", partial(counts_bytecodes_alone, context))
    yield Test("observe/stats-optimised", partial(counts_optimised_code, context))
    yield Test("observe/stats-vector", partial(counts_vector_loops, context))
    yield Test("observe/stats-text", partial(reports_as_text, context))
    yield Test("observe/mistakes", partial(explains_mistakes, context))
    for mode in ("default", "stress"):
        yield Test(f"observe/trace:{mode}", partial(traces, context, mode))
    yield Test("observe/tour", partial(tour_is_current, context))
    yield Test("observe/optimizer-page", partial(listings_are_current, context))
    yield Test("observe/engine-example", shows_a_real_engine)
