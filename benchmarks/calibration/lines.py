"""Slowdowns whose line `regbench explain` has to give first."""

from __future__ import annotations

from benchmarks.bench import Bench
from benchmarks.calibration.trials import Outcome
from benchmarks.findings import MARKER, SLOWDOWNS


def run_trial(bench: Bench, name: str) -> Outcome:
    report = bench.run(bench.clone.branch(name, SLOWDOWNS[name]))
    explanation = bench.explain_pass(report)
    if not explanation["lines"]:
        return Outcome(explanation["pass"], [f"no line: {explanation['linesProblem']}"])
    first = explanation["lines"][0]
    share = first["change"] / (explanation["head"] - explanation["base"])
    outcome = Outcome(f"{first['file']}:{first['line']}, {share:.0%} of {explanation['pass']}")
    outcome.require(MARKER in first["text"], f"the first line is {first['text']!r}")
    return outcome
