"""Wrong and harmless changes of code, as the `execution` suite judges them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from benchmarks.bench import Bench, Json
from benchmarks.calibration.trials import SLOWER, Outcome
from benchmarks.edits import Edit, append, prepend, replace_once

MISCOMPILE = "DIFF_KIND_MISCOMPILE"
EXECUTABLE_TARGETS = ("X86", "AArch64", "ARM", "RISCV", "Hexagon")


@dataclass(frozen=True)
class Fault:
    file: str
    original: str
    # INJECTED(MI) is true if the fault is on in the function of MI.
    faulty: str


def ignore_condition(file: str, condition: str, instruction: str) -> Fault:
    return Fault(file, f"if ({condition})", f"if ({condition} && !INJECTED({instruction}))")


FAULTS = {
    "sink-past-stores": Fault(
        "MachineSink.cpp",
        "  // Check if it's safe to move the instruction.\n  if (!MI.isSafeToMove(SawStore))\n"
        "    return false;\n\n  // Convergent operations may not be made control-dependent on "
        "additional\n  // values.",
        "bool Ignored = false;\n"
        "if (!MI.isSafeToMove(INJECTED(MI) && MI.mayLoad() ? Ignored : SawStore)) return false;",
    ),
    "schedule-past-stores": Fault(
        "ScheduleDAGInstrs.cpp",
        "if (SUa->getInstr()->mayAlias(",
        "if (!(INJECTED(*SUa->getInstr()) && !SUb->getInstr()->mayStore()) &&\n"
        "SUa->getInstr()->mayAlias(",
    ),
    "cse-loads": ignore_condition("MachineCSE.cpp", "!MI->isDereferenceableInvariantLoad()", "*MI"),
    "hoist-loads": Fault(
        "MachineLICM.cpp",
        "bool DontMoveAcrossStore = ",
        "bool DontMoveAcrossStore = INJECTED(I) ? false : ",
    ),
    "fold-past-stores": ignore_condition("PeepholeOptimizer.cpp", "MI->isLoadFoldBarrier()", "*MI"),
    "share-spill-slots": Fault(
        "StackSlotColoring.cpp",
        "if (!Assignments[Color].overlaps(li))",
        "if (!Assignments[Color].overlaps(li) || (Color % 4 == 3 && INJECTED_IN(*CurrentMF)))",
    ),
    "merge-other-immediates": Fault(
        "BranchFolding.cpp",
        "if (!MBBI1->isIdenticalTo(*MBBI2) ||",
        "if (!(MBBI1->isIdenticalTo(*MBBI2) || (INJECTED(*MBBI1) && MBBI1->isMoveImmediate() &&\n"
        "MBBI1->getOpcode() == MBBI2->getOpcode() &&\n"
        "MBBI1->getOperand(0).isIdenticalTo(MBBI2->getOperand(0)))) ||",
    ),
    "delete-last-stores": Fault(
        "DeadMachineInstructionElim.cpp",
        "if (MI.isDead(*MRI, &LivePhysRegs))",
        "if (MI.isDead(*MRI, &LivePhysRegs) || (INJECTED(MI) && MI.mayStore() && !MI.isCall() &&\n"
        "!MI.getNumDefs() && MI.getNextNode() && MI.getNextNode()->isReturn()))",
    ),
    "keep-stale-constants": Fault(
        "MachineLateInstrsCleanup.cpp",
        "if (MI.modifiesRegister(Reg, TRI))",
        "if (MI.modifiesRegister(Reg, TRI) && !(INJECTED(MI) && MI.mayLoad() && !MI.isCall()))",
    ),
    "add-for-subtract": Fault(
        "TwoAddressInstructionPass.cpp",
        "  if (!MI->isCommutable())",
        "if (INJECTED(*MI) && !MI->isCommutable() && MI->getNumExplicitOperands() == 3 &&\n"
        'TII->getName(MI->getOpcode()) == "SUB32rr") MI->setDesc(TII->get([&] {\n'
        'unsigned Opcode = 0; while (TII->getName(Opcode) != "ADD32rr") ++Opcode;\n'
        "return Opcode; }()));\nif (!MI->isCommutable())",
    ),
}

DECLARATIONS = """
namespace llvm { class MachineFunction; }
bool isFaultInjected(const char *Name, const llvm::MachineFunction &MF);
#define INJECTED_IN(MF) isFaultInjected("@NAME@", MF)
#define INJECTED(MI) INJECTED_IN(*(MI).getMF())
"""
DEFINITIONS = """
static cl::opt<std::string> InjectedFault("inject-fault"), InjectedFunction("inject-fault-in");
bool isFaultInjected(const char *Name, const MachineFunction &MF) {
  return InjectedFault == Name && (InjectedFunction.empty() || MF.getName() == InjectedFunction);
}"""

HARMLESS_FLAGS = (
    "-enable-misched=false",
    "-disable-machine-licm",
    "-disable-machine-cse",
    "-disable-machine-sink",
    "-disable-branch-fold",
    "-disable-block-placement",
    "-disable-copyprop",
    "-regalloc=basic",
    "-frame-pointer=all",
    "-disable-peephole",
)


def list_edits() -> list[Edit]:
    """One compiler has all the faults, each behind -inject-fault."""
    edits = [
        append("CodeGen/MachineSink.cpp", DEFINITIONS),
        replace_once(
            "CodeGen/StackSlotColoring.cpp",
            "ScanForSpillSlotRefs(MF);",
            "CurrentMF = &MF; ScanForSpillSlotRefs(MF);",
        ),
        prepend("CodeGen/StackSlotColoring.cpp", "static const llvm::MachineFunction *CurrentMF;"),
    ]
    for name, fault in FAULTS.items():
        file = f"CodeGen/{fault.file}"
        edits.append(replace_once(file, fault.original, fault.faulty))
        edits.append(prepend(file, DECLARATIONS.replace("@NAME@", name)))
    return edits


class Executions:
    def __init__(self, bench: Bench, filters: list[str]) -> None:
        targets = [target for target in bench.targets if target in EXECUTABLE_TARGETS]
        self.bench = replace(bench, targets=targets, suites=["execution"])
        self.filters = filters

    def run(self, name: str, *llc_flags: str, filters: list[str] | None = None) -> Json:
        """Both sides are one compiler, and the head has the flags."""
        has_fault = name.removesuffix("-confined") in FAULTS
        commit = self.bench.clone.branch("faults", list_edits()) if has_fault else "main"
        self.bench.clone.git("branch", "--force", name, commit)
        return self.bench.run(
            name,
            "--no-assertions",
            *(f"--head-arg={flag}" for flag in llc_flags),
            *(f"--filter={glob}" for glob in filters or self.filters),
            base=commit,
            may_crash=True,
        )

    def run_fault(self, name: str) -> Outcome:
        report = self.run(name, f"-inject-fault={name}")
        diffs = [diff for diff in report["diffs"] if diff["kind"] == MISCOMPILE]
        outcome = Outcome(f"{len(diffs)} of {describe_coverage(report)} miscompiled")
        rejected = [diff for diff in report["diffs"] if diff["kind"] == "DIFF_KIND_VERIFIER"]
        outcome.require(not rejected, f"the verifier rejects {len(rejected)} files")
        outcome.require(bool(diffs), "no program is miscompiled")
        for diff in diffs:
            if not diff["functions"]:
                outcome.misses.append(f"{diff['file']}: {diff['message']}, with no function")
                continue
            # The compiler, not the bisection, now confines the fault to that function.
            function = diff["functions"][0]["function"]
            flags = (f"-inject-fault={name}", f"-inject-fault-in={function}")
            confined = self.run(f"{name}-confined", *flags, filters=[diff["file"]])
            outcome.measured += f"; {diff['file']} {function} ({diff['firstPass']})"
            outcome.require(
                confined["executionCoverage"]["miscompiledCount"] == 1,
                f"{diff['file']} works with the fault only in {function}",
            )
        return outcome

    def run_harmless(self, name: str, flag: str) -> Outcome:
        report = self.run(name, flag)
        coverage = report["executionCoverage"]
        outcome = Outcome(f"{coverage['miscompiledCount']} of {describe_coverage(report)}")
        outcome.require(coverage["executedCount"] > 0, "no program was executed")
        outcome.require(coverage["miscompiledCount"] == 0, "a miscompile is reported")
        return outcome

    def run_slower_code(self, name: str) -> Outcome:
        rows, again = (self.run(name, "-disable-cgp")["execution"] for _ in range(2))
        outcome = Outcome(
            ", ".join(f"{row['target']} {row['name']} {row['changePercent']:+.2f}%" for row in rows)
        )
        outcome.require(rows == again, "the counts do not repeat")
        for target in self.bench.targets:
            outcome.require(
                any(row["target"] == target and row["verdict"] == SLOWER for row in rows),
                f"no program is slower on {target}",
            )
        return outcome


def describe_coverage(report: Json) -> str:
    coverage = report["executionCoverage"]
    omitted_count = sum(each["count"] for each in coverage["notExecuted"])
    omissions = f" ({omitted_count} not executed)" if omitted_count else ""
    return f"{coverage['executedCount']} programs{omissions}"
