// Links to the parts of the current report.
import { createHref } from "../router.ts";
import type { Comparison } from "../types.ts";

export const getPassParameters = ({
  name,
  target,
  suite = "",
}: {
  name: string;
  target: string;
  suite?: string;
}) => ({
  view: "passes",
  pass: name,
  target,
  suite,
});

export const createDiffHref = (caseName: string) => createHref({ view: "diffs", case: caseName });

/** As ListHistoryRequest names it. Imported suites may have programs of equal names. */
export const getProgramName = ({ name, suite }: Comparison) =>
  ["programs", "execution"].includes(suite) ? name : `${suite}/${name}`;

export const createProgramHref = (program: Comparison) =>
  createHref({
    view: "programs",
    program: getProgramName(program),
    config: program.config,
    target: program.target,
  });
