"""What each kind of branch has to show in its report."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from benchmarks.bench import Bench, Json
from benchmarks.calibration import no_work, planted
from benchmarks.edits import BenchmarkError

SLOWER, FASTER = "VERDICT_SLOWER", "VERDICT_FASTER"
MAX_NO_WORK_PERCENT = 0.01
# A planted slowdown has to measure within this factor of its nominal size.
SIZE_TOLERANCE = 1.3
# The weight of the trial slowdown from which the others are scaled.
SIZING_WEIGHT = 200


@dataclass
class Outcome:
    measured: str
    misses: list[str] = field(default_factory=list)

    def require(self, holds: bool, miss: str) -> None:
        if not holds:
            self.misses.append(miss)


def _percent(entry: Json) -> float:
    return float(entry.get("changePercent", 0))


def label(entry: Json) -> str:
    parts = (entry.get(key) for key in ("target", "suite", "family", "name"))
    return " / ".join(part for part in parts if part) or "total"


def _flagged(report: Json, *sections: str) -> Iterator[Json]:
    for section in sections:
        entries = report.get(section, [])
        for entry in [entries] if isinstance(entries, dict) else entries:
            if entry.get("verdict") in (SLOWER, FASTER):
                yield entry


def _find(report: Json, section: str, target: str, name: str = "") -> Json:
    """The entry over all suites, or else that of the only suite that has it."""
    entries: list[Json] = [
        entry
        for entry in report.get(section, [])
        if entry.get("target") == target and entry.get("name", "") == name
    ]
    if not entries:
        raise BenchmarkError(f"the report has no {name or 'total'} on {target}")
    return min(entries, key=lambda entry: bool(entry.get("suite")))


def _forbid(outcome: Outcome, entries: Iterator[Json]) -> None:
    for entry in entries:
        outcome.misses.append(f"{label(entry)} is {entry['verdict']}")


def _forbid_strays(
    outcome: Outcome, report: Json, site: planted.Site, targets: Collection[str]
) -> None:
    """Only the site's rows, on the targets that run it, may be flagged."""
    rows = (site.row, *site.other_rows)
    strays = (
        entry
        for entry in _flagged(report, "passes", "targets")
        if entry["target"] not in targets or (entry.get("name") or site.row) not in rows
    )
    _forbid(outcome, strays)
    outcome.require(not report.get("diffs"), "a difference in output is blamed on the branch")


def without_work(bench: Bench, name: str) -> Outcome:
    report = bench.run(bench.clone.branch(name, no_work.BRANCHES[name]))
    total = _percent(report["total"])
    undecided = sum(row["verdict"] == "VERDICT_INCONCLUSIVE" for row in report["passes"])
    outcome = Outcome(
        f"total {total:+.4f}%, {undecided} of {len(report['passes'])} passes inconclusive"
    )
    _forbid(outcome, _flagged(report, "total", "geomean", "targets", "suites", "passes", "growth"))
    outcome.require(abs(total) <= MAX_NO_WORK_PERCENT, f"the total moved by {total:+.4f}%")
    outcome.require(not report.get("diffs"), "a difference in output is blamed on the branch")
    return outcome


class Slowdowns:
    """The slowdowns of one site, sized on the target where they are smallest."""

    def __init__(self, bench: Bench, site: planted.Site) -> None:
        self.bench = bench
        self.site = site
        self.targets = [target for target in bench.targets if target in site.targets]
        # Pairs of a weight and the percentage that it gave.
        self._sizes = [(0.0, 0.0)]

    def _rows(self, report: Json) -> list[Json]:
        return [_find(report, "passes", target, self.site.row) for target in self.targets]

    def _weight(self, percent: float) -> float:
        """On the line through the last two sizes, since the loop's set-up costs something too."""
        if len(self._sizes) == 1:
            sizing = replace(self.bench, targets=self.targets)
            edits = self.site.slowed(SIZING_WEIGHT)
            head = self.bench.clone.branch(f"{self.site.name}-sizing", edits)
            smallest = min(map(_percent, self._rows(sizing.run(head, "--layouts", "1"))))
            if smallest <= 0:
                raise BenchmarkError(f"a large slowdown did not show in {self.site.row}")
            self._sizes.append((SIZING_WEIGHT, smallest))
        (weight, size), (last_weight, last_size) = self._sizes[-2:]
        return max(0.0, weight + (percent - size) * (last_weight - weight) / (last_size - size))

    def trial(self, name: str, percent: float) -> Outcome:
        site = self.site
        weight = self._weight(percent)
        report = self.bench.run(self.bench.clone.branch(name, site.slowed(weight)))
        rows = self._rows(report)
        sizes = (
            f"{row['target']} {_percent(row):+.2f}% ±{row['marginPercent']:.2f}" for row in rows
        )
        outcome = Outcome(f"{', '.join(sizes)}; total {_percent(report['total']):+.4f}%")
        smallest = min(rows, key=_percent)
        self._sizes.append((weight, _percent(smallest)))
        outcome.require(
            1 / SIZE_TOLERANCE <= _percent(smallest) / percent <= SIZE_TOLERANCE,
            f"the slowdown is not about {percent}%",
        )
        for row in rows:
            outcome.require(row["verdict"] == SLOWER, f"{label(row)} is {row['verdict']}")
        _forbid_strays(outcome, report, site, site.targets + site.occasional_targets)
        everything = _flagged(report, "total", "geomean", "targets", "suites", "passes")
        _forbid(outcome, (entry for entry in everything if entry["verdict"] == FASTER))
        _forbid(outcome, _flagged(report, "growth"))
        if smallest["verdict"] == SLOWER:
            flags = (f"--target={smallest['target']}", f"--pass={site.row}")
            functions = self.bench.explain_pass(report, *flags)["functions"]
            blamed = functions[0]["function"] if functions else ""
            outcome.require(site.function in blamed, f"explain names {blamed or 'nothing'}")
        return outcome


def all_pairs(bench: Bench, name: str) -> Outcome:
    row = planted.PHI_ELIMINATION.row
    report = bench.run(bench.clone.branch(name, planted.ALL_PAIRS), suites=["scaling"])
    flagged = list(_flagged(report, "growth"))
    found = [fit for fit in flagged if fit["name"] == row and fit["verdict"] == SLOWER]
    outcome = Outcome(f"flagged on {len(found)} families")
    if found:
        first = found[0]
        outcome.measured += (
            f"; {first['target']} {first['family']}: "
            f"exponent {first.get('baseExponent', 0):.2f} to {first['headExponent']:.2f}"
        )
    for target in bench.targets:
        outcome.require(any(fit["target"] == target for fit in found), f"not found on {target}")
    _forbid(outcome, (fit for fit in flagged if fit not in found))
    return outcome


def trade_off(bench: Bench, name: str) -> Outcome:
    """The base is slow on the first target, and the head on the second."""
    helped, hurt = bench.targets[:2]
    base = bench.clone.branch(f"{name}-base", planted.slowed_on(helped))
    report = bench.run(bench.clone.branch(name, planted.slowed_on(hurt)), base=base)
    totals = (f"{one} {_percent(_find(report, 'targets', one)):+.3f}%" for one in (helped, hurt))
    outcome = Outcome(", ".join(totals))
    for target, verdict in ((helped, FASTER), (hurt, SLOWER)):
        for section, row in (("targets", ""), ("passes", planted.PHI_ELIMINATION.row)):
            entry = _find(report, section, target, row)
            outcome.require(entry["verdict"] == verdict, f"{label(entry)} is {entry['verdict']}")
    _forbid_strays(outcome, report, planted.PHI_ELIMINATION, (helped, hurt))
    return outcome
