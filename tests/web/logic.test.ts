// The front end's pure functions, with seeded property tests.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as fc from "fast-check";
import {
  formatCommand,
  formatCost,
  formatSignedPercent,
  getCommitUrl,
} from "../../services/web/src/format.ts";
import { parseUnifiedDiff, splitChangedWords } from "../../services/web/src/report/sideBySide.ts";
import { getOverallFraction } from "../../services/web/src/runs/progress.ts";

fc.configureGlobal({ seed: 1 });

test("each column of a diff has exactly that side's lines, numbered in order", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(" ", "-", "+"), fc.string())), (lines) => {
      const rows = parseUnifiedDiff(
        ["--- base", "+++ head", "@@ -7,1 +9,1 @@", ...lines.map((line) => line.join("")), ""].join(
          "\n",
        ),
      );
      for (const [side, otherSign, firstNumber] of [
        ["base", "+", 7],
        ["head", "-", 9],
      ] as const)
        assert.deepEqual(
          rows.flatMap((row) => row[side] ?? []),
          lines
            .filter(([sign]) => sign !== otherSign)
            .map(([, text], index) => ({ number: firstNumber + index, text })),
        );
    }),
  );
});

test("marking changed words keeps the line, and marks something where lines differ", async () => {
  await fc.assert(
    fc.property(fc.string(), fc.string(), fc.string(), (shared, baseText, headText) => {
      const [base, head] = [shared + baseText, shared + headText];
      const [baseParts, headParts] = [splitChangedWords(base, head), splitChangedWords(head, base)];
      assert.equal(baseParts.join(""), base);
      assert.equal(baseParts[1] + headParts[1] === "", base === head);
    }),
  );
});

test("overall progress never decreases, whatever the size of each round", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 3, maxLength: 17 }),
      (totals) => {
        const fractions = totals.flatMap((total, index) => {
          const phase =
            (["RUN_PHASE_BUILDING", "RUN_PHASE_MEASURING"] as const)[index] ??
            (index === totals.length - 1 ? "RUN_PHASE_CONFIRMING" : "RUN_PHASE_REPEATING");
          return Array.from({ length: total + 1 }, (_, done) =>
            getOverallFraction({
              phase,
              repeatRound: index - 1,
              progress: { activity: "", done: String(done), total: String(total) },
            }),
          );
        });
        assert.ok(
          fractions.every(
            (fraction, index) => fraction < 1 && fraction >= (fractions[index - 1] ?? 0) - 1e-12,
          ),
        );
      },
    ),
  );
});

test("a shell reads a printed command back unchanged", async () => {
  const words = await fc.sample(fc.string(), { numRuns: 200 });
  const script = `regbench() { printf '%s\\n' "$@"; }; ${formatCommand(words, "")}`;
  assert.deepEqual(
    execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\n").slice(0, -1),
    words,
  );
});

test("numbers have unambiguous units, and a small change is not shown as none", () => {
  assert.deepEqual(
    [
      formatCost(2.5e9, "instructions"),
      formatCost(2.5 * 2 ** 30, "bytes"),
      formatCost(-999_900, "instructions"),
      formatCost(1.5e6, "nanoseconds"),
    ],
    ["2.5 G", "2.5 GiB", "−1 M", "1.5 ms"],
  );
  assert.deepEqual([0, 0.00002, -0.123, 30.04, NaN].map(formatSignedPercent), [
    "0%",
    "+0.00002%",
    "−0.12%",
    "+30%",
    "?%",
  ]);
});

test("only a hosted remote gets a link to its commit", () => {
  for (const remote of [
    "https://git.invalid/a/b",
    "https://git.invalid/a/b.git/",
    "git@git.invalid:a/b.git",
    "ssh://git@git.invalid:22/a/b",
  ])
    assert.equal(getCommitUrl(remote, "c0"), "https://git.invalid/a/b/commit/c0");
  for (const remote of ["/srv/llvm.git", "file:///srv/llvm.git", "javascript:alert(1)"])
    assert.equal(getCommitUrl(remote, "c0"), undefined);
});
