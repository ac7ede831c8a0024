"""Reverts of fixes for compile-time reports in LLVM's tracker. Each has to show as worse growth."""

from __future__ import annotations

from dataclasses import dataclass, replace

from benchmarks.bench import Bench
from benchmarks.calibration.trials import SLOWER, Outcome
from benchmarks.edits import Edit, replace_once

UNLIMITED = 1_000_000


@dataclass(frozen=True)
class Revert:
    family: str
    target: str
    pass_name: str
    # A fix that adds a limit is reverted by lifting the limit.
    limits: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()


SCAN_ALL_BLOCKS = """
        for (auto I = PrevUnplacedBlockIt; I != F->end() && !BestSucc; ++I) {
          if (BlockFilter->count(&*I) && BlockToChain[&*I] != &Chain) {
            PrevUnplacedBlockIt = I;
            BestSucc = *BlockToChain[&*I]->begin();
          }
        }"""
PLACEMENT = "Branch Probability Basic Block Placement"

# By the number of the pull request in llvm/llvm-project.
REVERTS = {
    "revert-78582": Revert("switch-loop", "X86", "Early Tail Duplication", ("tail-dup-pred-size",)),
    "revert-142584": Revert(
        "many-predecessors", "X86", PLACEMENT, ("block-placement-predecessor-limit",)
    ),
    "revert-154940": Revert(
        "loop-stores", "Hexagon", "Modulo Software Pipelining", ("pipeliner-max-num-stores",)
    ),
    # The limit is older than this pull request, which reports the blow-up without it.
    "revert-200945": Revert(
        "independent-stores", "X86", "Machine Instruction Scheduler", ("dag-maps-huge-region",)
    ),
    "revert-91843": Revert(
        "many-loops",
        "X86",
        PLACEMENT,
        edits=(
            replace_once(
                "CodeGen/MachineBlockPlacement.cpp",
                "BestSucc = getFirstUnplacedBlock(Chain, PrevUnplacedBlockInFilterIt,\n"
                "                                         BlockFilter);",
                SCAN_ALL_BLOCKS,
            ),
        ),
    ),
    "revert-106949": Revert(
        "independent-stores",
        "X86",
        "X86 DAG->DAG Instruction Selection",
        edits=(
            replace_once(
                "CodeGen/SelectionDAG/DAGCombiner.cpp",
                "ChainsWithoutMergeableStores.insert(RootNode);",
                ";",
            ),
        ),
    ),
}


def run_trial(bench: Bench, name: str) -> Outcome:
    revert = REVERTS[name]
    report = replace(bench, targets=[revert.target], quick=False).run(
        bench.clone.branch(name, revert.edits),
        *(f"--head-arg=-{limit}={UNLIMITED}" for limit in revert.limits),
        *(f"--filter={revert.family}", "--layouts=1", "--no-assertions", "--no-verify"),
        suites=["scaling"],
    )
    fits = [fit for fit in report["growth"] if fit["verdict"] == SLOWER]
    outcome = Outcome(
        "; ".join(
            f"{fit['name']} n^{fit['baseExponent']:.2f} to n^{fit['headExponent']:.2f}"
            for fit in sorted(fits, key=lambda fit: fit["name"] != revert.pass_name)[:3]
        )
    )
    outcome.require(
        any(fit["name"] == revert.pass_name for fit in fits), f"{revert.pass_name} is not flagged"
    )
    return outcome
