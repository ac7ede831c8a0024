// What `regbench explain` has found for one pass.
import { fetchApi } from "../api.ts";
import { Card, LoadStatus } from "../components/basics.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatDifference } from "../format.ts";
import type { Comparison, Explanation } from "../types.ts";
import { useResource } from "../useResource.ts";
import type { ReportContext } from "./context.ts";
import { FlameGraph } from "./FlameGraph.tsx";

const pollDelay = 5000;

const lineColumns: Column<Explanation["lines"][number]>[] = [
  {
    title: "line",
    kind: "name",
    render: ({ file, line, isChanged, isRemoved }) => (
      <>
        {file.replace(/^llvm\//, "")}:{line}{" "}
        {isChanged && <small>{isRemoved ? "removed" : "changed"}</small>}
      </>
    ),
  },
  { title: "source", kind: "text", render: (line) => <code>{line.text || line.function}</code> },
  {
    title: "change",
    kind: "numeric",
    render: ({ change }) => formatDifference(change, "instructions"),
  },
];

const inputColumns: Column<Explanation["inputFunctions"][number]>[] = [
  { title: "function of the input", kind: "name", render: (cost) => cost.function },
  {
    title: "change",
    kind: "numeric",
    render: ({ base, head }) => formatDifference(head - base, "instructions"),
  },
];

export function Explanations({ report, servedRun, pass }: ReportContext & { pass: Comparison }) {
  const { name, target } = pass;
  const resource = useResource<Explanation[]>(
    [servedRun, name, target],
    async (signal) =>
      servedRun
        ? (await fetchApi(`${servedRun}/explanations`, { pass: name, target }, signal)).explanations
        : report.explanations.filter((each) => each.pass === name && each.target === target),
    { getPollDelay: ({ length }) => (servedRun && length === 0 ? pollDelay : undefined) },
  );
  return (
    <>
      <LoadStatus resource={resource} />
      {resource.data?.map(({ caseName, lines, linesProblem, callTree, inputFunctions }) => (
        <Card
          key={caseName}
          title={`Profile of ${caseName}`}
          lead={linesProblem && `Source lines are missing: ${linesProblem}.`}
        >
          <Table columns={lineColumns} rows={lines} initialRowCount={8} />
          <FlameGraph nodes={callTree} />
          <Table columns={inputColumns} rows={inputFunctions} initialRowCount={5} />
        </Card>
      ))}
    </>
  );
}
