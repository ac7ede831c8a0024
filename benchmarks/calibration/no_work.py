"""Branches that move code and data around, and add no work to any pass."""

from benchmarks.edits import Edit, append, move_to_end, prepend

# Keeps what nothing refers to from being dropped by the compiler or the linker.
KEPT = "[[gnu::used, gnu::retain]]"


def _options(*declarations: str) -> str:
    lines = ['#include "llvm/Support/CommandLine.h"']
    for number, declaration in enumerate(declarations):
        lines.append(
            f"static llvm::cl::{declaration} Unused{number}"
            f'("calibration-unused-{number}", llvm::cl::Hidden);'
        )
    return "\n".join(lines)


def _strings(count: int) -> str:
    texts = ", ".join(f'"unused message {number * 7919}"' for number in range(count))
    return f"{KEPT} static const char *const UnusedTexts[] = {{{texts}}};"


def _dead_function(steps: int) -> str:
    body = "".join(f"  X = X * {2 * step + 3} ^ X >> 7;\n" for step in range(steps))
    return f"{KEPT} static unsigned neverCalled(unsigned X) {{\n{body}  return X;\n}}"


_PASS = f"""#include "llvm/CodeGen/MachineFunctionPass.h"
namespace {{
struct IdlePass : llvm::MachineFunctionPass {{
  static char ID;
  IdlePass() : MachineFunctionPass(ID) {{}}
  bool runOnMachineFunction(llvm::MachineFunction &) override {{ return false; }}
}};
char IdlePass::ID = 0;
}}
{KEPT} static llvm::Pass *createIdlePass() {{ return new IdlePass; }}
"""
_REGISTRATION = 'static llvm::RegisterPass<IdlePass> Idle("calibration-idle", "Idle");'
_ANALYSIS_KEY = f"""#include "llvm/IR/Analysis.h"
namespace llvm {{ struct IdleAnalysis {{ static AnalysisKey Key; }}; }}
{KEPT} llvm::AnalysisKey llvm::IdleAnalysis::Key;"""
_CLASS = f"""namespace {{
struct Shape {{
  virtual ~Shape() = default;
  virtual int sides() const {{ return 3; }}
}};
}}
{KEPT} static Shape *createShape() {{ return new Shape; }}"""
_ALLOCATION = f"{KEPT} static char *UnusedBuffer = new char[1000];"

BRANCHES: dict[str, list[Edit]] = {
    "option": [append("CodeGen/PHIElimination.cpp", _options("opt<bool>"))],
    "option-first": [prepend("CodeGen/FinalizeISel.cpp", _options("opt<unsigned>"))],
    "option-string": [append("CodeGen/EdgeBundles.cpp", _options("opt<std::string>"))],
    "option-list": [append("CodeGen/LiveStacks.cpp", _options("list<std::string>"))],
    "options-three": [
        append("CodeGen/TailDuplication.cpp", _options("opt<bool>", "opt<int>", "opt<double>"))
    ],
    "option-target": [append("Target/ARM/TargetInfo/ARMTargetInfo.cpp", _options("opt<bool>"))],
    "global-byte": [prepend("CodeGen/MachineDominators.cpp", f"{KEPT} static char Unused;")],
    "global-zeroed": [
        prepend("CodeGen/DeadMachineInstructionElim.cpp", f"{KEPT} static char Unused[70001];")
    ],
    "global-data": [
        append("CodeGen/RenameIndependentSubregs.cpp", f"{KEPT} static int Unused[777] = {{1}};")
    ],
    "global-aligned": [
        append("CodeGen/AllocationOrder.cpp", f"alignas(4096) {KEPT} static long Unused = 1;")
    ],
    "global-allocated": [append("CodeGen/FuncletLayout.cpp", _ALLOCATION)],
    "string": [append("CodeGen/PatchableFunction.cpp", _strings(1))],
    "string-table": [prepend("Target/X86/TargetInfo/X86TargetInfo.cpp", _strings(500))],
    "dead-function": [prepend("CodeGen/PHIEliminationUtils.cpp", _dead_function(3))],
    "dead-function-large": [prepend("CodeGen/LatencyPriorityQueue.cpp", _dead_function(900))],
    "dead-class": [append("CodeGen/PseudoSourceValue.cpp", _CLASS)],
    "pass-unused": [append("CodeGen/FEntryInserter.cpp", _PASS)],
    "pass-registered": [append("CodeGen/PostRAHazardRecognizer.cpp", _PASS + _REGISTRATION)],
    "analysis-key": [append("CodeGen/MachinePostDominators.cpp", _ANALYSIS_KEY)],
    "reordered": [move_to_end("CodeGen/LiveRegUnits.cpp", "void LiveRegUnits::stepBackward(")],
    "reordered-target": [move_to_end("Target/Hexagon/BitTracker.cpp", "void BT::visitPHI(")],
    "comment": [prepend("CodeGen/LoopTraversal.cpp", "// Moves every line down.\n" * 40)],
    "several-files": [
        append("CodeGen/KCFI.cpp", _options("opt<bool>")),
        prepend("CodeGen/MachineSizeOpts.cpp", _strings(20)),
        append("CodeGen/MachineBranchProbabilityInfo.cpp", _dead_function(50)),
    ],
}
