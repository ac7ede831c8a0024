// What was measured, and what was not.
import { Card, Disclosure, Lines } from "../components/basics.tsx";
import { formatCount } from "../format.ts";
import type { ReportContext } from "./context.ts";

export function ScopeView({
  report: { coverage, toolchain, environment },
  summary,
}: ReportContext) {
  const reasonGroups = {
    "Not run": coverage?.notRun,
    "Not timed": coverage?.untimed,
    "Not for this build": coverage?.notApplicable,
  };
  const varyingCases = { base: coverage?.variesOnBase, head: coverage?.variesOnHead };
  const omissions = [
    ...Object.entries(reasonGroups).flatMap(([group, reasons = []]) =>
      reasons.map(({ reason, cases, exampleCases }) => ({
        label: `${group}: ${reason}`,
        count: cases,
        names: exampleCases,
      })),
    ),
    ...Object.entries(varyingCases).map(([side, names = []]) => ({
      label: `Output varies on the ${side}`,
      count: names.length,
      names,
    })),
  ].filter(({ count }) => count > 0);
  const machine = [
    toolchain?.head?.llvmVersion && `LLVM ${toolchain.head.llvmVersion}`,
    environment?.cpu,
    environment?.cLibrary,
  ];
  return (
    <Card title="Scope" lead={machine.filter(Boolean).join(" · ")}>
      <Lines lines={summary.scope} />
      {omissions.map(({ label, count, names }) => (
        <Disclosure key={label} label={`${label} (${formatCount(count, "case")})`}>
          <pre>{[...names, ...(count > names.length ? ["…"] : [])].join("\n")}</pre>
        </Disclosure>
      ))}
    </Card>
  );
}
