"""weft-compare as its users meet it. Shell commands stand in for VMs that misbehave."""
import base64
import csv
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
import time
import zlib
from functools import partial
from pathlib import Path
from typing import Callable, Iterator
from xml.etree import ElementTree

from .browser import open_page
from .core import ROOT, TESTS, Context, Result, Test

AWKWARD = "=1+1 </td><script>alert(1)</script> | *a* $\\odd{$ <!-- /bench --> é\x1b[2J"


def shell_peer(script: str) -> list[str]:
    return ["--peer", shlex.join(["sh", "-c", script])]


def is_alive(pid: int) -> bool:
    """Allows a killed process some time to go. One that nobody has reaped is dead enough."""
    for _ in range(200):
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z"):
                return False
        except OSError:
            return False
        time.sleep(0.05)
    return True


class Trial:
    """Runs the tool in a folder of its own."""

    def __init__(self, context: Context, folder: Path) -> None:
        self.context, self.folder = context, folder
        self.tool = context.build / "weft-compare"

    def run(self, *words, shell: str = 'exec "$@"', status: int = 0) -> Result:
        result = self.context.run(["sh", "-c", shell, "sh", self.tool, "--json", "r.json", "--results", "all",
                                   *words],
                                  {"XDG_CACHE_HOME": str(self.folder / "cache")}, cwd=str(self.folder))
        result.require(result.status == status and "Traceback" not in result.stderr, f"expected status {status}")
        return result

    def subject(self, *words: str) -> list:
        return ["--", "-cp", self.context.compile("subject", [TESTS / "tools/Subject.java"]), "Subject", *words]

    def quickly(self, *words, **how) -> Result:
        """One run, on the default engine alone."""
        return self.run("--runs", "1", "--warmup", "0", "--engines", "default", *words, **how)

    def results(self) -> list[dict]:
        return json.loads((self.folder / "r.json").read_text())["results"]

    def listed(self, option: str) -> list[str]:
        return [line.split()[0] for line in self.context.run([*self.context.vm, f"{option}:help"]).stdout.splitlines()]


def engines_and_peer(trial: Trial) -> None:
    result = trial.run("--runs", "3", *shell_peer("echo Hello"), *trial.subject("hello"))
    results = trial.results()
    engines = trial.listed("-Xdispatch")
    result.require([each["vm"] for each in results[:-1]] == engines, "not every engine was run")
    for name, each in zip(engines, results):
        result.require(f"-Xdispatch:{name}" in each["command"] and each["peak_mib"] > 5 and each["cpu_s"] > 0, name)
    for each in results:
        result.require([each["median_low"], each["median"], each["median_high"]] == sorted(each["samples"]), str(each))
    result.require(results[-1]["ratio"] == results[-1]["median"] / results[0]["median"], "a wrong ratio")
    result.require("warm-up 1 of 1" in result.stderr and "run 3 of 3" in result.stderr, "no progress")


def passes(trial: Trial) -> None:
    result = trial.quickly("--passes", "all", "--options=-Xopt:-osr", *trial.subject("hello"))
    expected = [*(f"-Xopt:-osr,-{name}" for name in trial.listed("-Xopt")), "-Xopt:-osr,none"]
    result.require([each["command"][2] for each in trial.results()[1:]] == expected, "not every pass was turned off")


def turns(trial: Trial) -> None:
    peers = [word for name in "ab" for word in shell_peer(f"echo {name} >>order")]
    result = trial.quickly("--runs", "2", "--warmup", "1", "--ignore-output", *peers, *trial.subject("hello"))
    result.require_text((trial.folder / "order").read_text().replace("\n", ""), "ababba")


def failures_keep_the_rest(trial: Trial) -> None:
    scripts = {"echo Goodbye": "differs from that of Weft at line 1", "echo Hello; echo why >&2; exit 2": "2\n    why",
               "kill -SEGV $$": "signal 11", "test -e once && exit 4; touch once; echo Hello": "exit status 4",
               "echo Hello": None}
    result = trial.quickly("--runs", "2", *(word for script in scripts for word in shell_peer(script)),
                           *trial.subject("hello"), status=1)
    for each, problem in zip(trial.results(), [None, *scripts.values()], strict=True):
        result.require(problem in each["problem"] and not each["median"] if problem else each["median"], str(each))


def hang(trial: Trial) -> None:
    """Weft is refused at once, so that no slow machine can make it miss the limit."""
    result = trial.quickly("--options=-Xno-such", "--timeout", "3", *shell_peer("sleep 600 & echo $! >pid; wait"),
                           *trial.subject("hello"), status=1)
    result.require("did not end within 3 s" in trial.results()[1]["problem"], "the hang was not reported")
    result.require(not is_alive(int((trial.folder / "pid").read_text())), "the run's child is still there")


def signalled(trial: Trial, name: str, status: int) -> Result:
    """The peer's second run sends the signal to the tool, and then hangs."""
    script = f"echo Hello; test -e once || exec touch once; echo $$ >pid; kill -{name} $(cat tool); exec sleep 600"
    result = trial.quickly("--runs", "5", *shell_peer(script), *trial.subject("hello"), status=status,
                           shell='echo $$ >tool; exec env --default-signal "$@"')
    result.require(not is_alive(int((trial.folder / "pid").read_text())), "the run is still there")
    return result


def interrupt(trial: Trial) -> None:
    result = signalled(trial, "INT", 130)
    result.require([each["runs"] for each in trial.results()] == [1, 1] and "Peak MiB" in result.stdout, "lost results")


def killed(trial: Trial) -> None:
    signalled(trial, "KILL", -9)


def standard_input(trial: Trial) -> None:
    data = bytes(range(256)) * 1000
    (trial.folder / "input").write_bytes(data)
    for shell in ['exec "$@" <input', 'cat input | "$@"']:
        trial.quickly("--runs", "2", *trial.subject("input", str(zlib.crc32(data))), shell=shell)
    os.mkfifo(trial.folder / "never-closed")
    for shell in ['yes | "$@"', 'exec "$@" <>never-closed', 'exec "$@" <&-', 'exec "$@" 0>/dev/null']:
        trial.quickly(*trial.subject("hello"), shell=shell)


def much_output(trial: Trial) -> None:
    weft = shlex.quote(str(trial.context.build / "weft"))
    result = trial.quickly("--peer", weft, "--peer", f"{weft} -Dlast=other", *trial.subject("flood"), status=1)
    result.require([bool(each["problem"]) for each in trial.results()] == [False, False, True], "a wrong verdict")
    result.require(len(result.stdout + result.stderr) < 5000, "the program's output was shown")


def changing_output(trial: Trial) -> None:
    result = trial.quickly("--warmup", "1", *shell_peer("echo 0"), *trial.subject("clock"))
    result.require("output changes from run to run" in result.stderr, "there was no note")


def exit_status(trial: Trial) -> None:
    result = trial.quickly(*trial.subject("exit"), status=1)
    result.require("exit status 3" in result.stderr and "--status" in result.stderr, "there was no hint")
    trial.quickly("--status", "3", *trial.subject("exit"))


def refusals(trial: Trial) -> None:
    (trial.folder / "kept.csv").write_text("kept")
    for words, cause in [(["--html", "absent/r.html"], "cannot write absent/r.html"), (["--markdown", "."], "write ."),
                         (["--markdown", "r.json"], "same file"), (["--peer", "no-such-vm -x"], "no-such-vm"),
                         (["--passes", "nonsense"], "no pass 'nonsense'"), (["--engines", "odd"], "no engine 'odd'")]:
        result = trial.quickly("--csv", "kept.csv", *shell_peer("touch ran"), *words, *trial.subject("hello"), status=1)
        result.require(cause in result.stderr, f"the message does not say {cause!r}")
        result.require({path.name: path.read_text() for path in trial.folder.iterdir()} == {"kept.csv": "kept"},
                       "something was run or written")


def text_stays_text(trial: Trial) -> None:
    programs = ["=cmd|$\\odd{$<i>", "_b"]
    for name in programs:
        (trial.folder / name).write_text("#!/bin/sh\necho Hello\n")
        (trial.folder / name).chmod(0o755)
    names = [programs[0].replace("|", "\\|").replace("\\o", "\\\\o"), programs[1]]
    (trial.folder / "r.md").write_bytes(b"Mine \xff\r\n")
    result = trial.quickly("--csv", "r.csv", "--markdown", "r.md", "--html", "r.html", "--peer", names[0], "--peer",
                           names[1], *shell_peer('echo "$4" >&2; exit 1'), *trial.subject("hello", AWKWARD),
                           shell='PATH=$PWD:$PATH exec "$@"', status=1)
    shown = AWKWARD.replace("\x1b", "\\x1b")
    result.require("\x1b" not in result.stdout + result.stderr and shown in result.stderr, "a raw control character")
    result.require(trial.results()[1]["vm"] == names[0] and trial.results()[0]["command"][-1] == AWKWARD, "bad JSON")
    with open(trial.folder / "r.csv", newline="") as file:
        result.require([row["vm"] for row in csv.DictReader(file)][1:3] == [f"'{names[0]}", "_b"], "a formula")

    markdown = (trial.folder / "r.md").read_bytes()
    result.require(markdown.startswith(b"Mine \xff\r\n") and markdown.count(b"\n") == markdown.count(b"\r\n"), "lost")
    result.require(markdown.count(b"<!-- /bench -->") == 2 and b"<script>" not in markdown, "markup in Markdown")
    result.require(rb"| =cmd\\\|\$\\\\odd{\$\<i\> |" in markdown, "a cell is not escaped")

    page = open_page(trial.context, trial.folder / "r.html")
    result.require(not page.all("script") and not page.all("i"), "markup in the page")
    facts = dict(zip(*([each.text for each in page.all(tag)] for tag in ("dt", "dd"))))
    result.require(shown in facts["Command"] and str(trial.context.jdk) in facts["JDK"] and facts["CPU"]
                   and facts["Compiler"].startswith(("gcc ", "clang ")), f"the page says {facts}")
    result.require(names[0] in [cell.text for cell in page.all("td")] and shown in page.all("pre")[0].text, "no name")
    plot = ElementTree.fromstring(base64.b64decode(page.all("img")[0].attributes["src"].partition(",")[2]))
    result.require(names[0] in plot.itertext(), "the plot has changed a name")


def suite_into_page(trial: Trial) -> None:
    page = trial.folder / "page.md"
    page.write_text("Before\n<!-- bench:workloads -->\nold\n<!-- /bench -->\nAfter\n")
    result = trial.quickly("workloads", "--only", "streams", "--markdown", page, *shell_peer("echo 1"), status=1)
    lines = page.read_text().splitlines()
    result.require(lines[0] == "Before" and lines[-2:] == ["<!-- /bench -->", "After"] and "old" not in lines
                   and any(line.startswith("| streams | ") and "failed" in line for line in lines), "\n".join(lines))
    result.require("wrong output at line 1" in result.stderr, "the peer's output was not checked")
    result.require(page.with_suffix(".png").read_bytes().startswith(b"\x89PNG"), "there is no plot")


def long_suite_into_page(trial: Trial) -> None:
    other = "<!-- bench:workloads -->\nkept\n<!-- /bench -->\n"
    page = trial.folder / "page.md"
    page.write_text(f"{other}<!-- bench:long -->\n<!-- /bench -->\n")
    result = trial.quickly("long", "--only", "streams", "--scale", "2", "--peers", "xint,jit", "--markdown", page,
                           *shell_peer("echo 1"), status=1)
    weft, java, wrong = trial.results()
    result.require(java["vm"] == "java" and java["ratio"] and weft["command"][-1] == "2", "not a long run beside java")
    result.require("differs from that of Weft" in wrong["problem"], "the peer's output was not checked")
    table = (trial.folder / "all/long.md").read_text()
    result.require_text(page.read_text(), f"{other}<!-- bench:long -->\n{table}<!-- /bench -->\n")


def worst_rows_into_page(trial: Trial) -> None:
    page, later = trial.folder / "page.md", trial.folder / "later.md"
    for path in (page, later):
        path.write_text("<!-- bench:mechanisms-worst -->\n<!-- /bench -->\n")
    script = r"for n in 1 2 3 4 5 6 7; do printf 'case%s\t%s\n' $n {}; done"
    result = trial.quickly("mechanisms", "--only", "Casts", "--markdown", page, *shell_peer(script.format(10)),
                           "--build", stand_in_build(trial, script.format("$n")))
    result.require(re.findall(r"^\| Casts: case(\d)", page.read_text(), re.M) == list("76543"), page.read_text())
    result.require((trial.folder / "all/mechanisms.md").read_text().count("| Casts: ") == 7, "the whole is not kept")
    trial.context.run([sys.executable, "-B", ROOT / "bench/publish.py", "--results", trial.folder / "all", later]
                      ).require_success()
    result.require_text(later.read_text(), page.read_text())


def stand_in_build(trial: Trial, weft: str, packer: str = "exit 1") -> Path:
    """A build folder whose `weft` and `weft-pack` are these scripts."""
    build = trial.folder / "build"
    build.mkdir(exist_ok=True)
    for name in ("bench", "meson-info", "weft-compare", "libjvm.so"):
        if not (build / name).exists():
            (build / name).symlink_to(trial.context.build / name)
    for name, script in [("weft", weft), ("weft-pack", packer)]:
        (build / name).write_text(f"#!/bin/sh\n{script}\n")
        (build / name).chmod(0o755)
    return build


def packs(trial: Trial) -> None:
    """The stand-in's record is its last argument, and its pack a copy of the record."""
    weft = """for last; do :; done
        case $1 in -Xrecord:*) echo "$last" >"${1#*:}";; -Xpack:*) echo "$(cat "${1#*:}") $last" >>used;; esac"""
    packer = 'cp "$3" "$2"; echo >>built'
    suite = ["long", "--only", "streams", "--pack", "--build", stand_in_build(trial, weft, packer)]
    trial.quickly(*suite)
    result = trial.quickly(*suite, "--scale", "9")
    result.require_text((trial.folder / "used").read_text() + (trial.folder / "built").read_text(), "5 40\n5 9\n\n")
    plain, packed = ((trial.folder / f"all/{key}.md").read_text() for key in ("long", "long-pack"))
    result.require("pack" not in plain and "| Weft / Weft with a pack | Build s | Build MiB |" in packed, packed)

    result = trial.quickly("--pack", "--build", suite[-1], "--", "Main")
    result.require((trial.folder / "used").read_text().endswith("Main Main\n"), "the program had no pack")

    stand_in_build(trial, weft, "echo no compiler >&2; exit 1")
    result = trial.quickly(*suite, status=1)
    without, with_pack = trial.results()
    result.require(without["median"] and "no compiler" in with_pack["problem"], "another build's pack was used")


def real_pack(trial: Trial) -> None:
    result = trial.quickly("--pack", *trial.subject("hello"))
    plain, packed = trial.results()
    result.require(plain["median"] and packed["median"] and any("-Xpack:" in word for word in packed["command"]),
                   f"no run had a pack: {packed}")


def installed_and_moved(trial: Trial) -> None:
    stage = trial.folder / "stage"
    trial.context.run(["meson", "install", "--no-rebuild", "-C", trial.context.build, "--destdir", stage]
                      ).require_success()
    prefix = shutil.move(next(stage.rglob("bin/weft-compare")).parent.parent, trial.folder / "moved é")
    trial.tool = trial.folder / "link"
    trial.tool.symlink_to(prefix / "bin/weft-compare")
    result = trial.quickly("startup", "--only", "Lambda", "--peers", "")
    (only,) = trial.results()
    result.require(only["runs"] == 20 and only["command"][0] == str(prefix.resolve() / "bin/weft"), str(only))
    result.require(not list(prefix.rglob("__pycache__")), "it wrote into the installation")


def one_jdk_for_all(trial: Trial) -> None:
    shell = f'WEFT_JDK={shlex.quote(str(trial.context.jdk))} JAVA_HOME=/absent exec "$@"'
    trial.quickly("--peer", "java -Xint", *trial.subject("release", str(trial.context.release)), shell=shell)


def in_folder(context: Context, check: Callable[[Trial], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="weft compare ") as folder:
        check(Trial(context, Path(folder)))


def tests(context: Context) -> Iterator[Test]:
    checks = [one_jdk_for_all]
    if context.primary:
        checks += [engines_and_peer, passes, turns, failures_keep_the_rest, hang, interrupt, killed, standard_input,
                   much_output, changing_output, exit_status, refusals, text_stays_text, suite_into_page,
                   long_suite_into_page, worst_rows_into_page, packs, real_pack, installed_and_moved]
    for check in [] if context.on_hotspot else checks:
        yield Test(f"compare/{check.__name__.replace('_', '-')}", partial(in_folder, context, check))
