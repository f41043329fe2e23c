"""The tests that Meson knows of: Criterion executables, mostly."""
import json
from functools import partial
from typing import Any, Iterator

from .core import Context, Test


def check(context: Context, test: dict[str, Any]) -> None:
    # Criterion maps memory at addresses of 46 bits, so an emulator must allow those.
    variables = test["env"] | {"QEMU_RESERVED_VA": "0"}
    context.run(test["cmd"], variables, test["workdir"] or str(context.build)).require_success()


def tests(context: Context) -> Iterator[Test]:
    if not context.on_hotspot:
        for test in json.loads((context.build / "meson-info/intro-tests.json").read_text()):
            yield Test(f"unit/{test['name']}", partial(check, context, test))
