"""Turns the command line's choices into the VMs that are compared."""
import shlex
import shutil
from collections import Counter
from typing import Sequence

from .machine import Machine
from .process import Failure
from .results import Vm

USUAL_PEERS = {"xint": "java -Xint", "zero": "java -zero", "jit": "java"}
INTERPRETERS = [USUAL_PEERS["xint"], USUAL_PEERS["zero"]]


def choose(machine: Machine, option: str, wanted: Sequence[str], kind: str) -> list[str]:
    """Checks names against those that Weft lists for `option`, where "all" stands for every one."""
    listing = machine.output([str(machine.home.weft), f"{option}:help"])
    known = [line.split()[0] for line in listing.splitlines() if line.strip()]
    if unknown := [name for name in wanted if name not in ("all", "none", *known)]:
        raise Failure(f"this Weft has no {kind} '{unknown[0]}', only {', '.join(known)}")
    return list(dict.fromkeys(chosen for name in wanted for chosen in (known if name == "all" else [name])))


def engines(machine: Machine, weft: Vm, wanted: Sequence[str]) -> list[Vm]:
    if "none" in wanted:
        raise Failure("'none' is not an engine")
    return [Vm(name, [*weft.command, f"-Xdispatch:{name}"]) for name in choose(machine, "-Xdispatch", wanted, "engine")]


def without_passes(machine: Machine, base: Vm, wanted: Sequence[str]) -> list[Vm]:
    """`base` with each pass turned off in turn. "none" turns off all, and "all" ends with that."""
    names = choose(machine, "-Xopt", [*wanted, "none"] if "all" in wanted else wanted, "pass")
    settings = [name if name == "none" else f"-{name}" for name in names]
    # Weft obeys only the last -Xopt, so that one must repeat the user's own.
    own = [f"{word[len('-Xopt:'):]}," for word in base.command if word.startswith("-Xopt:")][-1:]
    return [Vm(f"{base.name} -Xopt:{setting}", [*base.command, "".join(["-Xopt:", *own, setting])])
            for setting in settings]


def peer(machine: Machine, text: str) -> Vm:
    try:
        command = shlex.split(text)
    except ValueError as error:
        raise Failure(f"cannot read the peer {text}: {error}") from None
    if not command or not shutil.which(command[0], path=machine.runner.environment["PATH"]):
        raise Failure(f"the peer '{text}' names no command that can be run")
    return Vm(text, command)


def usual_peers(machine: Machine, names: Sequence[str], required: bool) -> list[Vm]:
    """Not every JDK has them all."""
    found = []
    for name in names:
        try:
            vm = peer(machine, USUAL_PEERS[name])
            machine.output([*vm.command, "-version"])
            found.append(vm)
        except Failure as failure:
            if required:
                raise
            machine.report.note(f"{USUAL_PEERS[name]} is left out, as it does not start: {failure}")
    return found


def named_apart(vms: Sequence[Vm]) -> list[Vm]:
    """A peer may be given twice, to see the noise."""
    counts: Counter[str] = Counter()
    renamed = []
    for vm in vms:
        counts[vm.name] += 1
        renamed.append(Vm(f"{vm.name} ({counts[vm.name]})", vm.command) if counts[vm.name] > 1 else vm)
    return renamed
