"""Makes weft-pack: one Python zip application, with all that it needs of this build of Weft inside.

Usage: bundle.py OUTPUT PYTHON LIBJVM SOURCE_ROOT BUILD_ROOT TOOLS.ini COMPILER DEFINITIONS...
"""

import re
import shutil
import sys
import tempfile
import zipapp
from pathlib import Path

# An ELF note of 20 bytes, of the type NT_GNU_BUILD_ID.
BUILD_ID = re.compile(rb"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0(.{20})", re.S)


def amalgamate(name: str, roots: list[Path], seen: set[str]) -> str:
    """The header, with the text of each of the project's own that it includes in place."""
    if name in seen:
        return ""
    seen.add(name)
    path = next(root / name for root in roots if (root / name).exists())
    text = path.read_text("utf-8").replace("#pragma once\n", "")
    return re.sub(r'^#include "(.*)"$', lambda include: amalgamate(include[1], roots, seen), text, flags=re.M)


def main() -> None:
    output, python, libjvm, source, build, tools, compiler, *definitions = map(Path, sys.argv[1:])
    build_id = BUILD_ID.search(libjvm.read_bytes())
    if not build_id:
        sys.exit(f"{libjvm} has no build id")
    kit = {"__init__.py": "", "build-id": build_id[1].hex(),
           "words.h": amalgamate("vm/run/in_pack/words.h", [source, build, tools.parent], set()),
           "tools.ini": tools.read_text("utf-8"), "compiler": compiler.name,
           "support.inc": (source / "vm/run/in_pack/support.inc").read_text("utf-8"),
           "all.def": "\n".join(path.read_text("utf-8") for path in definitions)}
    modules = [*(path for path in Path(__file__).parent.glob("*.py") if path.name != "bundle.py"),
               *(source / "vm/code/generator" / name for name in ("bodies.py", "definitions.py"))]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "kit").mkdir()
        for file_name, text in kit.items():
            (folder / "kit" / file_name).write_text(text, "utf-8")
        for module in modules:
            shutil.copy(module, folder)
        zipapp.create_archive(folder, output, interpreter=str(python), main="command:main", compressed=True)
    output.chmod(0o755)


if __name__ == "__main__":
    main()
