"""Sharing a process with C: signal handlers and masks, the C heap, the process's end, and its limits on memory."""
import re
import signal
from functools import partial
from typing import Iterator, Optional, Sequence

from .core import Context, Failure, Result, Skipped, Test
from .process import classes

CHAINED = "host saw PIPE\nhost saw XFSZ\nInternalError\nrepaired\nand again\n"
# The C library's functions whose result must be freed, but for those that runtime/base/c_heap.c serves.
ALLOCATING = re.compile(r"\b_*(strn?dup|v?asprintf|realpath|canonicalize_file_name|get_current_dir_name|open_memstream|"
                        r"scandir\w*|backtrace_symbols|reallocarray|aligned_alloc|\w*memalign)(?:_chk)?@")


def run(context: Context, arguments: list[str], variables: Optional[dict[str, str]] = None,
        options: Sequence[str] = (), limits: Sequence[str] = ()) -> Result:
    if context.sanitized:
        raise Skipped("the sanitizer has handlers, a malloc and reservations of its own")
    return context.run_vm(["prlimit", "--core=0", *limits, *context.vm, *options,
                           f"-Djava.library.path={context.build / 'tests/process'}", "-cp", classes(context),
                           "Sharing", *arguments], variables)


def chaining(context: Context, late: bool, with_libjsig: bool) -> None:
    """The host's handler for SIGSEGV is good for one fault, so the second ends the VM."""
    preloaded = [context.jdk / "lib/libjsig.so"] if with_libjsig else []
    variables = {}
    if not late:
        preloaded.append(context.build / "tests/process/libsharing.so")
        variables["SET_HANDLERS_FIRST"] = "1"
    result = run(context, ["signals", "late" if late else "early"],
                 variables | {"LD_PRELOAD": ":".join(map(str, preloaded))})
    result.require_text(result.stdout.partition("#")[0], CHAINED)
    result.require(result.status == -signal.SIGABRT and "A fatal error" in result.stdout + result.stderr,
                   "expected a report and an abort")


def masked_thread(context: Context) -> None:
    result = run(context, ["mask"]).require_success()
    result.require_text(result.stdout, "InternalError\nchild: 143\nothers stay blocked\nmask restored\n")


def heaps(context: Context) -> None:
    result = run(context, ["heaps"], {"PLUGIN": str(context.build / "tests/process/libplugin.so")}).require_success()
    result.require_text(result.stdout, "plugin: 1\nexchanged\n")


def own_heap(context: Context) -> None:
    imports = context.run(["nm", "--dynamic", "--undefined-only", context.libjvm]).require_success().stdout
    if ALLOCATING.search(imports):
        raise Failure(f"the VM's free cannot take what these return: {', '.join(ALLOCATING.findall(imports))}")
    result = run(context, ["end", "return"], {"MALLOC_CONF": "stats_print:true,stats_print_opts:gmdablxe"})
    allocated = re.search(r"^Allocated: (\d+)", result.stderr, re.M)
    result.require(allocated and int(allocated[1]) > 500_000, "the VM's records are not in jemalloc")


def ending(context: Context, how: str, status: int) -> None:
    result = run(context, ["end", how])
    result.require_text(f"{result.stdout}{result.status}", f"left alone\nthe VM is closed\n{status}")


def reservations(context: Context) -> None:
    context.skip_if_emulated("counts its own memory as the program's")
    result = run(context, ["reservations"], options=["-Xmx8g", "-XX:ActiveProcessorCount=2"]).require_success()
    result.require_text(result.stdout,
                        "small at first: true\nlittle for a thread: true\nfew mappings for a thread: true\n")


def data_limit(context: Context, array_length: int) -> None:
    context.skip_if_emulated("counts its own memory as the program's")
    result = run(context, ["fill", str(array_length)], options=["-Xmx2g", "-XX:ActiveProcessorCount=2"],
                 limits=[f"--data={256 << 20}"]).require_success()
    result.require_text(result.stdout, "full within the limit: true\n")


def tests(context: Context) -> Iterator[Test]:
    yield Test("sharing/handlers", partial(chaining, context, False, False))
    yield Test("sharing/handlers-libjsig", partial(chaining, context, False, True))
    yield Test("sharing/handlers-late-libjsig", partial(chaining, context, True, True))
    yield Test("sharing/masked-thread", partial(masked_thread, context))
    yield Test("sharing/heaps", partial(heaps, context))
    for how, status in [("exit", 5), ("halt", 6), ("return", 0)]:
        yield Test(f"sharing/end-{how}", partial(ending, context, how, status))
    if context.on_hotspot:
        return
    yield Test("sharing/own-heap", partial(own_heap, context))
    yield Test("sharing/reservations", partial(reservations, context))
    yield Test("sharing/data-limit-small", partial(data_limit, context, 8000))
    yield Test("sharing/data-limit-large", partial(data_limit, context, 1 << 20))
