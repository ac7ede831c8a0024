"""Small edits to the logic of a pass, which must leave no other pass inconclusive."""

from __future__ import annotations

from benchmarks.bench import Bench
from benchmarks.calibration.trials import Outcome, label
from benchmarks.edits import BenchmarkError, Edit

# The largest margin is printed for passes with this share of the total. That of a smaller pass
# mostly reflects the minimum effect, not noise.
MIN_COST_SHARE = 0.0001

# Each edit keeps the generated code, so only the passes that execute it may move.
EDITS = {
    "phi-set": (
        "PHIElimination.cpp",
        "SmallPtrSet<MachineBasicBlock *, 8> MBBsInsertedInto",
        "DenseSet<MachineBasicBlock *> MBBsInsertedInto",
    ),
    "live-set": ("LiveVariables.cpp", "SmallSet<unsigned, 32> Live;", "DenseSet<unsigned> Live;"),
    "use-vector": (
        "LiveVariables.cpp",
        "SmallVector<Register, 4> UseRegs;",
        "std::vector<Register> UseRegs;",
    ),
    "predecessor-set": (
        "BranchFolding.cpp",
        "SmallPtrSet<MachineBasicBlock *, 8> UniquePreds",
        "DenseSet<MachineBasicBlock *> UniquePreds",
    ),
    "unit-set": (
        "MachineCopyPropagation.cpp",
        "SmallSet<MCRegUnit, 8> RegUnitsToInvalidate",
        "SmallSet<MCRegUnit, 2> RegUnitsToInvalidate",
    ),
    "register-pairs": (
        "TwoAddressInstructionPass.cpp",
        "SmallVector<Register, 4> VirtRegPairs",
        "SmallVector<Register, 0> VirtRegPairs",
    ),
    "cse-uses": (
        "MachineCSE.cpp",
        "SmallPtrSet<MachineInstr*, 8> CSUses",
        "DenseSet<MachineInstr *> CSUses",
    ),
    "cse-scopes": (
        "MachineCSE.cpp",
        "SmallVector<MachineDomTreeNode*, 32> Scopes",
        "std::vector<MachineDomTreeNode *> Scopes",
    ),
    "rewriter-kills": (
        "VirtRegMap.cpp",
        "SmallVector<Register, 8> SuperKills",
        "SmallVector<Register, 0> SuperKills",
    ),
    "duplicated-blocks": (
        "TailDuplicator.cpp",
        "SmallVector<MachineBasicBlock *, 8> TDBBs;",
        "SmallVector<MachineBasicBlock *, 0> TDBBs;",
    ),
}


def run_trial(bench: Bench, name: str) -> Outcome:
    file, old, new = EDITS[name]

    def rewrite(text: str) -> str:
        if old not in text:
            raise BenchmarkError(f"{file} does not hold {old!r}; update the edit")
        return text.replace(old, new)

    report = bench.run(
        bench.clone.branch(name, [Edit(f"CodeGen/{file}", rewrite)]), suites=["programs"]
    )
    untouched = [row for row in report["passes"] if not row["executesChange"]]
    min_cost = MIN_COST_SHARE * report["total"]["base"]
    max_margin = max(row["marginPercent"] for row in untouched if row["base"] >= min_cost)
    outcome = Outcome(
        f"total {report['total']['changePercent']:+.4f}%, {len(untouched)} untouched passes, "
        f"largest margin {max_margin:.1f}%"
    )
    for row in untouched:
        outcome.require(row["verdict"] != "VERDICT_INCONCLUSIVE", f"{label(row)} is inconclusive")
    return outcome
