"""A git repository of the small project in fixtures/small_llvm.txt."""

import re
from pathlib import Path

from harness import Repository, output

SCHEDULER = "llvm/lib/CodeGen/Scheduler.cpp"
HEADER = "llvm/include/llvm/CodeGen/MachineBasicBlock.h"
TABLE = "llvm/lib/Target/X86/X86.td"
SLOWDOWN = 'for (int I = 20000; I; --I) asm volatile("");'
# Units 1 to 20 include HEADER, and the others do not.
READER_COUNT, UNIT_COUNT = 20, 24


def read_files():
    text = (Path(__file__).parent / "fixtures/small_llvm.txt").read_text()
    parts = re.split(r"^#--- (.*)\n", text, flags=re.MULTILINE)
    files = dict(zip(parts[1::2], parts[2::2], strict=True))
    for index in range(1, UNIT_COUNT + 1):
        files[f"llvm/lib/CodeGen/Unit{index}.cpp"] = (
            '#include "llvm/CodeGen/MachineBasicBlock.h"\n'
            f"int getSize{index}(const MachineBasicBlock &Block) {{ return Block.Size; }}\n"
            if index <= READER_COUNT
            else f"int getIndex{index}() {{ return {index}; }}\n"
        )
    return files


FILES = read_files()


def edit_file(path, old, new):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}


def insert_code(code):
    return edit_file(SCHEDULER, "// SCHEDULER", code)


class SmallLlvm(Repository):
    def __init__(self, directory):
        super().__init__(directory)
        output("git", "init", "-q", "-b", "main", directory)
        self.write_files({**FILES, ".gitignore": "/build*\n"})
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "The small project")

    def write_files(self, files):
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(content)
