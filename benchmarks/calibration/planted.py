"""Branches that add a known amount of work to a known pass."""

from __future__ import annotations

from dataclasses import dataclass

from benchmarks.edits import Edit, insert_after, prepend

# How each target recognizes its own triple, T.
TARGET_TESTS = {
    "X86": "T.isX86()",
    "AArch64": "T.isAArch64()",
    "ARM": "T.isARM() || T.isThumb()",
    "RISCV": "T.isRISCV()",
    "AMDGPU": "T.isAMDGPU()",
    "Hexagon": "T.getArch() == Triple::hexagon",
}
PERCENTS = (20, 5, 2)


def _spin(weight: float) -> str:
    """A loop of `weight` steps for each virtual register. It touches no memory."""
    return (
        "#pragma nounroll\n"
        "for (uint64_t Steps = (MF.getRegInfo().getNumVirtRegs() * "
        f"UINT64_C({round(weight * 1024)}) + 512) / 1024; Steps; --Steps)\n"
        '  asm volatile("");'
    )


@dataclass(frozen=True)
class Site:
    """A function to slow down, and where that has to show."""

    name: str
    file: str
    anchor: str
    function: str
    # The row that the slowdown is sized on and has to be found in.
    row: str
    # Other rows that run the function, such as the pass under the new pass manager.
    other_rows: tuple[str, ...]
    # Targets that reach the anchor on most cases, and on only some.
    targets: tuple[str, ...]
    occasional_targets: tuple[str, ...] = ()

    def slowed(self, weight: float) -> list[Edit]:
        return [insert_after(self.file, self.anchor, _spin(weight))]


PHI_ELIMINATION = Site(
    name="phi-elimination",
    file="CodeGen/PHIElimination.cpp",
    anchor="bool PHIEliminationImpl::run(MachineFunction &MF) {",
    function="PHIEliminationImpl::run",
    row="Eliminate PHI nodes for register allocation",
    other_rows=("PHIEliminationPass",),
    targets=tuple(TARGET_TESTS),
)
SITES = (
    PHI_ELIMINATION,
    Site(
        name="rename-subregs",
        file="CodeGen/RenameIndependentSubregs.cpp",
        anchor="  if (!MRI->subRegLivenessEnabled())\n    return false;",
        function="RenameIndependentSubregs::run",
        row="Rename Disconnected Subregister Components",
        other_rows=("RenameIndependentSubregsPass",),
        targets=("RISCV", "AMDGPU", "Hexagon"),
        occasional_targets=("AArch64", "ARM"),
    ),
    Site(
        name="lower-control-flow",
        file="Target/AMDGPU/SILowerControlFlow.cpp",
        anchor="bool SILowerControlFlow::run(MachineFunction &MF) {",
        function="SILowerControlFlow::run",
        row="SI Lower control flow pseudo instructions",
        other_rows=("SILowerControlFlowPass",),
        targets=("AMDGPU",),
    ),
    Site(
        name="bit-tracker",
        file="Target/Hexagon/BitTracker.cpp",
        anchor="void BT::run() {",
        function="BitTracker::run",
        row="Hexagon bit simplification",
        other_rows=('Hexagon generate "insert" instructions', "Hexagon Loop Rescheduling"),
        targets=("Hexagon",),
    ),
)

ALL_PAIRS = [
    insert_after(
        PHI_ELIMINATION.file,
        PHI_ELIMINATION.anchor,
        "for (MachineBasicBlock &From : MF)\n"
        "  for (MachineBasicBlock &To : MF)\n"
        '    asm volatile("" : : "r"(From.isSuccessor(&To)));',
    )
]


def slowed_on(target: str) -> list[Edit]:
    """Makes PHI elimination dearer on one target, by enough to move its total."""
    code = (
        f"if (const Triple &T = MF.getTarget().getTargetTriple(); {TARGET_TESTS[target]}) {{\n"
        f"{_spin(500)}\n}}"
    )
    return [
        prepend(PHI_ELIMINATION.file, '#include "llvm/Target/TargetMachine.h"'),
        insert_after(PHI_ELIMINATION.file, PHI_ELIMINATION.anchor, code),
    ]
