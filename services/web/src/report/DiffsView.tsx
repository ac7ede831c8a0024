// The cases whose output differs.
import { Card, Disclosure, Link, LoadStatus, Pager } from "../components/basics.tsx";
import { createOptions, SearchFilter, SelectFilter } from "../components/filters.tsx";
import { type Column, Table } from "../components/Table.tsx";
import { formatCount, formatInteger } from "../format.ts";
import { getParameter, updateHref } from "../router.ts";
import type { Diff } from "../types.ts";
import type { ReportContext } from "./context.ts";
import { DiffDetail, KindBadge } from "./DiffDetail.tsx";
import { useDiffs } from "./diffSource.ts";

function DiffFilters({ report: { diffGroups }, summary }: ReportContext) {
  const kindOptions = summary.diffKinds.flatMap(({ kind, title }) => {
    const count = diffGroups.reduce(
      (sum, group) => sum + (group.kind === kind ? group.cases : 0),
      0,
    );
    return count ? [[kind, `${title} (${formatInteger(count)})`] as const] : [];
  });
  return (
    <div class="filters">
      <SearchFilter parameter="search" label="Search paths" />
      <SelectFilter parameter="kind" label="Kind" options={[["", "Every kind"], ...kindOptions]} />
      <SelectFilter
        parameter="target"
        label="Target"
        options={createOptions(
          diffGroups.flatMap(({ targets }) => targets),
          "Every target",
        )}
      />
    </div>
  );
}

/** `diffs` is the page of the list that the open diff was chosen from. */
function NeighborLinks({ diffs, caseName }: { diffs: Diff[]; caseName: string }) {
  const index = diffs.findIndex((diff) => diff.caseName === caseName);
  const [previous, next] = index < 0 ? [] : [diffs[index - 1], diffs[index + 1]];
  return (
    <p class="links">
      <Link href={updateHref({ case: "" })}>List of diffs</Link>
      {previous && <Link href={updateHref({ case: previous.caseName })}>Previous diff</Link>}
      {next && <Link href={updateHref({ case: next.caseName })}>Next diff</Link>}
    </p>
  );
}

export function DiffsView(context: ReportContext) {
  const { report, summary } = context;
  const resource = useDiffs(context, {
    kinds: getParameter("kind"),
    targets: getParameter("target"),
    search: getParameter("search").trim(),
    pageToken: getParameter("page"),
  });
  const page = resource.data;
  const caseName = getParameter("case");
  if (caseName)
    return (
      <>
        <NeighborLinks diffs={page?.diffs ?? []} caseName={caseName} />
        <DiffDetail {...context} caseName={caseName} />
      </>
    );

  const columns: Column<Diff>[] = [
    { title: "kind", render: ({ kind }) => <KindBadge summary={summary} kind={kind} /> },
    { title: "target", render: ({ target }) => target },
    {
      title: "case",
      kind: "name",
      render: (diff) => (
        <Link href={updateHref({ case: diff.caseName })}>
          <code>{diff.caseName}</code>
        </Link>
      ),
    },
    { title: "first pass", kind: "text", render: ({ firstPass }) => firstPass },
  ];
  return (
    <>
      <Card
        title="Diffs"
        lead="Most serious first. A kind describes the text; it never says that the code is equivalent."
      >
        <DiffFilters {...context} />
        <LoadStatus resource={resource} />
        {page && (
          <>
            <p role="status" class="lead">
              {formatCount(page.totalSize, "case")}
            </p>
            <Table columns={columns} rows={page.diffs} />
            <Pager nextPageToken={page.nextPageToken} />
          </>
        )}
      </Card>
      {report.failingTests.length > 0 && (
        <Card title="Tests that now fail">
          {report.failingTests.map(({ updateScript, files }) => (
            <Disclosure
              key={updateScript}
              label={`${updateScript || "Checks written by hand"}: ${formatCount(files.length, "file")}`}
            >
              <pre>{files.join("\n")}</pre>
            </Disclosure>
          ))}
        </Card>
      )}
    </>
  );
}
