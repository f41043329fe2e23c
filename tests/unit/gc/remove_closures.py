#!/usr/bin/env python3
"""Shows that the race tests can fail: removes each closure from a copy of the collector and runs its test.

usage: remove_closures.py [TEST...]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
TESTS = Path("tests/unit/gc")


class Removal(NamedTuple):
    test: str
    file: str
    closure: str  # Its first occurrence is replaced.
    without: str


REMOVALS = [
    Removal("heal_keeps_a_newer_store", "collect/barrier.c", "if (current != stale)", "slot->bits = current; if (0)"),
    Removal("compare_exchange_succeeds_on_a_stale_slot", "collect/barrier.c", "(void)gc_load(slot);", ""),
    Removal("overwritten_reference_is_marked", "collect/barrier.c", "m->marking && ref", "0"),
    Removal("array_copy_plants_no_stale_name", "collect/barrier.c", "gc_load_in(base, from)", "from->bits"),
    Removal("array_copy_in_batches_plants_no_stale_name", "collect/barrier.c", "halves[0] | halves[1]", "0"),
    Removal("array_copy_logs_what_it_overwrites", "collect/barrier.c", "gc_log_overwritten_slow(m, &to[i]);", ";"),
    Removal("clone_plants_no_stale_name", "collect/barrier.c", "i < run->count", "0"),
    Removal("second_copier_waits_for_the_first", "memory/forward.c", "await_copy(record);", ""),
    Removal("weak_load_while_marking_revives", "collect/barrier.c", "keep_alive(m, ref);", ""),
    Removal("refers_to_does_not_revive", "collect/barrier.c", "peek_weak(m, slot) ==", "gc_load_weak(m, slot) =="),
    Removal("mark_end_sees_a_late_revival", "collect/work.c", "!queue.packets && !queue.busy", "1"),
    Removal("dying_referent_and_weak_root_read_as_null", "collect/barrier.c", "m->state->clearing", "0"),
    Removal("nothing_is_reused_before_every_mutator_polls", "collect/cycle.c", "world_handshake(PHASE_IDLE);", ""),
    Removal("finalizable_graph_survives_for_phantoms_but_not_for_weaks", "collect/cycle.c",
            "references_trace_finalizable();",
            "references_trace_finalizable(); mark_merge_finalizable();"),
    Removal("pin_between_plan_and_flip_cancels_the_move", "memory/forward.c", "forwarding->cancelled = true;", ""),
    Removal("large_array_zeroed_across_mark_start_survives", "entry/allocate.c", "Extent run = request.memory.extent;",
            "Extent run = request.memory.extent; large_publish(run, 0);\n#define large_publish(...)\n"),
    Removal("deleted_global_root_is_marked", "collect/roots.c", "if (m->marking)", "if (0)"),
    Removal("instance_keeps_its_class_owner", "collect/mark.c", "unlikely(layout->owner)", "0"),
    Removal("parked_threads_have_their_roots_marked_and_healed", "collect/world.c",
            "for_each_mutator(catch_up_for, &log);", ""),
    Removal("card_stays_dirty_while_its_slot_points_to_fresh_memory", "collect/mark.c",
            "if (age != AGE_OLD)", "if (0)"),
    Removal("minor_heals_old_slots_after_a_major_moved_their_targets", "collect/mark.c",
            "card_note_crossing(index);", ";"),
    Removal("roots_frozen_into_an_old_array_survive_and_thaw", "barrier.h",
            "__atomic_store_n(&base[GC_CARD_OFFSET", "if (0) __atomic_store_n(&base[GC_CARD_OFFSET"),
    Removal("young_holder_follows_a_large_object_that_moves", "collect/slide.c", "*age_of(ref) != AGE_OLD", "0"),
    Removal("slowed_thread_goes_on_when_the_cycle_ends", "collect/brake.c", "brake.releases++;", ""),
    Removal("held_threads_that_miss_a_stop_catch_up", "collect/world.c", "for_each_mutator(catch_up_for, &log);", ""),
]


def compile_sources(folder: Path, sources: list[Path]) -> None:
    flags = ["-std=gnu11", "-D_GNU_SOURCE", "-fno-strict-aliasing", "-w", "-I.", f"-I{ROOT}"]
    subprocess.run(["cc", *flags, "-c", *sources], cwd=folder, check=True)


def passes(folder: Path, test: str) -> bool:
    subprocess.run(["cc", *folder.glob("*.o"), "-lcriterion", "-pthread", "-o", "tests"], cwd=folder, check=True)
    return subprocess.run([folder / "tests", "--filter", f"*/{test}"], capture_output=True).returncode == 0


def passes_without(folder: Path, removal: Removal) -> bool:
    text = (ROOT / "gc" / removal.file).read_text()
    if removal.closure not in text:
        sys.exit(f"gc/{removal.file} no longer has: {removal.closure}")
    broken = Path(shutil.copytree(folder / "intact", folder / removal.test))
    changed = broken / "gc" / removal.file
    changed.parent.mkdir(parents=True)
    changed.write_text(text.replace(removal.closure, removal.without, 1))
    compile_sources(broken, [changed if changed.suffix == ".c" else ROOT / TESTS / "race_test.c"])
    return passes(broken, removal.test)


def main() -> int:
    useless = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "intact").mkdir()
        sources = [*ROOT.glob("gc/**/*.c"), ROOT / TESTS / "toy.c", ROOT / TESTS / "race_test.c"]
        compile_sources(folder / "intact", sources)
        if not passes(folder / "intact", "*"):
            sys.exit("the tests fail even with every closure in place")
        for removal in REMOVALS:
            if removal.test in sys.argv[1:] or len(sys.argv) == 1:
                passed = passes_without(folder, removal)
                useless += passed
                print("STILL PASSES" if passed else "fails       ", removal.test, flush=True)
    return 1 if useless else 0


if __name__ == "__main__":
    sys.exit(main())
