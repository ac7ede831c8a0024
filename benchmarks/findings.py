"""Branches with a slowdown at a known line, and with a fault to reduce."""

from __future__ import annotations

from dataclasses import dataclass

from benchmarks.calibration.planted import PHI_ELIMINATION
from benchmarks.edits import Edit, insert_after, replace_once

# The comment on the one line of each slowdown that costs.
MARKER = "// injected"
PHI_FILE = PHI_ELIMINATION.file
PHI_ANCHOR = PHI_ELIMINATION.anchor
COPY_FILE = "CodeGen/MachineCopyPropagation.cpp"
COPY_ANCHOR = "bool MachineCopyPropagation::run(MachineFunction &MF) {"


def create_loop(count: str) -> str:
    return f'for (unsigned I = {count}; I; --I) asm volatile(""); {MARKER}'


def add_helper(attribute: str, body: str, call: str) -> list[Edit]:
    """A helper of PHI elimination, which calls it from another changed line."""
    helper = f"__attribute__(({attribute})) static void visit(MachineFunction &MF) {{\n{body}\n}}"
    includes = '#include "llvm/CodeGen/LiveRegUnits.h"'
    return [
        insert_after(PHI_FILE, "using namespace llvm;", f"{includes}\n{helper}"),
        insert_after(PHI_FILE, PHI_ANCHOR, call),
    ]


SLOWDOWNS = {
    "in-pass": [insert_after(PHI_FILE, PHI_ANCHOR, create_loop("400 * MF.size()"))],
    "inlined-helper": add_helper("always_inline", create_loop("400 * MF.size()"), "visit(MF);"),
    "library-call": add_helper(
        "noinline",
        "LiveRegUnits Units(*MF.getSubtarget().getRegisterInfo());\n"
        "for (MachineBasicBlock &MBB : MF)\n"
        "for (MachineInstr &MI : reverse(MBB))\n"
        f"Units.stepBackward(MI); {MARKER}",
        "visit(MF);",
    ),
    "header": [
        replace_once(
            "CodeGen/AllocationOrder.h",
            "Iterator &operator++() {",
            f"Iterator &operator++() {{\n{create_loop('400')}",
        )
    ],
    "shared-utility": [
        insert_after(
            "CodeGen/LivePhysRegs.cpp",
            "void LivePhysRegs::removeDefs(const MachineInstr &MI) {",
            create_loop("2000 * MI.getNumOperands()"),
        )
    ],
}


@dataclass(frozen=True)
class Fault:
    kind: str
    edits: list[Edit]
    # What llc prints on the head. Empty for a change of code.
    message: str = ""


def for_each_instruction(file: str, anchor: str, code: str) -> list[Edit]:
    loop = f"for (MachineBasicBlock &MBB : MF) for (MachineInstr &MI : MBB) {{\n{code}\n}}"
    return [insert_after(file, anchor, loop)]


FAULTS = {
    "verifier": Fault(
        "DIFF_KIND_VERIFIER",
        for_each_instruction(
            COPY_FILE, COPY_ANCHOR, "if (MI.isCall() && MBB.pred_size() > 1) MBB.clearLiveIns();"
        ),
        "Using an undefined physical register",
    ),
    "crash": Fault(
        "DIFF_KIND_CRASH",
        for_each_instruction(
            PHI_FILE,
            PHI_ANCHOR,
            "if (MI.isPHI() && MI.getNumOperands() > 6) __builtin_trap();",
        ),
        "Eliminate PHI nodes",
    ),
    "codegen": Fault(
        "DIFF_KIND_CODEGEN",
        for_each_instruction(COPY_FILE, COPY_ANCHOR, "if (MI.isCall()) return false;"),
    ),
}
