// The choice of a series.
import { createOptions, SelectFilter } from "../components/filters.tsx";
import { getParameter } from "../router.ts";
import type { Series } from "../types.ts";

export const getSelectedSeries = (): Series => ({
  target: getParameter("target"),
  pass: getParameter("pass"),
  program: getParameter("program"),
  configuration: getParameter("configuration"),
  executed: getParameter("executed") === "true",
});

/** The name of `series` within its target. */
export function describeSeries({ pass, program, configuration, executed }: Series): string {
  if (program)
    return `${program} ${configuration}: ${executed ? "executed instructions" : "compile time"}`;
  return pass || "Total compile time";
}

export function SeriesFilters({ available }: { available: Series[] }) {
  const selected = getSelectedSeries();
  const total = { pass: "", program: "", configuration: "", executed: false };
  const findSeries = (target: string, name: string) => ({
    ...(available.find((series) => series.target === target && describeSeries(series) === name) ??
      total),
    target,
  });
  const names = available.filter(({ target }) => target === selected.target).map(describeSeries);
  return (
    <div class="filters">
      <SelectFilter
        parameter="target"
        label="Target"
        options={createOptions(
          available.map(({ target }) => target),
          "Every target",
        )}
        getChanges={(target) => findSeries(target, describeSeries(selected))}
      />
      <SelectFilter
        parameter="pass"
        label="Pass or program"
        value={describeSeries(selected)}
        options={names.map((name) => [name, name])}
        getChanges={(name) => findSeries(selected.target, name)}
      />
      <SelectFilter
        parameter="last"
        label="Range"
        options={[
          ["", "All commits"],
          ["1000", "Last 1,000 commits"],
          ["100", "Last 100 commits"],
        ]}
      />
    </div>
  );
}
