// Times each page from navigation until its content is visible, with 10,000 runs and commits stored and a run with 5,000 diffs. It exits with 1 if a served page's median is over a second.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { RunService } from "#proto/run_service";
import { launchBrowser, withPage } from "../../tests/web/support/browser.ts";
import {
  createSubmission,
  remoteUrl,
  ScriptedWorker,
  slowPass,
} from "../../tests/web/support/ScriptedWorker.ts";
import { Service } from "../../tests/web/support/Service.ts";

const targetMilliseconds = 1000;
const sampleCount = Number(process.env.SAMPLE_COUNT ?? 5);

const service = await Service.create();
const browser = await launchBrowser();

/** Milliseconds until the frame after the one in which `selector` matches, in a new browser profile. */
async function timePage(url: string, selector: string): Promise<number> {
  let milliseconds = 0;
  await withPage(browser, url, async (page) => {
    milliseconds = await page.evaluate(async (expected) => {
      while (!document.querySelector(expected)) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return performance.now();
    }, selector);
  });
  return Math.round(milliseconds);
}

/** Stores an explanation of run 1 whose call tree has the maximum of 1,000 nodes. */
async function storeExplanation(worker: ScriptedWorker): Promise<void> {
  const subject = { pass: slowPass, caseName: "test-4990.ll" };
  const response = service.createClient(RunService).explainPass({ name: "runs/1", ...subject });
  const callees = Array.from({ length: 999 }, (_, index) => ({
    depth: 1 + (index % 9),
    function: `function${index}`,
    base: 1000,
    head: 1000 + index,
  }));
  const callTree = [{ depth: 0, function: slowPass, base: 111_000, head: 222_000 }, ...callees];
  await worker.complete(await worker.lease(), {
    result: { case: "explanation", value: { ...subject, target: "X86", callTree } },
  });
  await response;
}

try {
  await service.startCoordinator("--remote", remoteUrl, "--watch-seconds=0");
  const worker = new ScriptedWorker(service);
  worker.targets = ["AArch64", "AMDGPU", "ARM", "Hexagon", "RISCV", "X86"];
  worker.passes = [slowPass, ...Array.from({ length: 149 }, (_, index) => `Pass ${index + 1}`)];
  await worker.registerPrograms();
  worker.testCount = 5000;
  worker.hasDiff = () => true;
  await worker.finishRun(
    await worker.submit({ ...createSubmission("perf/large", "1"), layouts: 1 }),
  );
  await storeExplanation(worker);
  service.runSql(readFileSync(`${import.meta.dirname}/populate.sql`, "utf8"));
  const reportFile = `${service.directory}/report.html`;
  service.runRegbench("report", "1", "--coordinator", service.address, "-o", reportFile);

  const pages = [
    ["/", "tbody a"],
    ["/?branch=perf/&verdict=RUN_VERDICT_SLOWER", "tbody a"],
    ["/runs/1", ".answer"],
    ["/runs/1?view=passes", ".heat-cell"],
    [`/runs/1?view=passes&target=X86&pass=${slowPass}`, ".flame button"],
    ["/runs/1?view=totals", "tbody td"],
    ["/runs/1?view=coverage", "main code"],
    ["/runs/1?view=scope", "main h2"],
    ["/runs/1?view=growth", "canvas"],
    ["/runs/1?view=programs", ".heat-cell"],
    ["/runs/1?view=diffs", "td code"],
    ["/runs/1?view=diffs&case=llvm/test/CodeGen/X86/test-4990.ll:1", "mark"],
    ["/history?target=X86&pass=Pass 1", "canvas"],
    ["/workers", ".figures"],
    [pathToFileURL(reportFile).href, ".answer"],
  ] as const;
  console.log("median_ms max_ms page");
  for (const [path, selector] of pages) {
    const isServed = path.startsWith("/");
    const samples: number[] = [];
    while (samples.length < sampleCount)
      samples.push(await timePage(isServed ? service.webUrl + path : path, selector));
    const median = samples.sort((a, b) => a - b)[Math.floor(sampleCount / 2)] ?? Infinity;
    console.log(
      String(median).padStart(9),
      String(samples.at(-1)).padStart(6),
      isServed ? path : "the report file",
    );
    if (isServed && median > targetMilliseconds) process.exitCode = 1;
  }
} finally {
  await browser.close();
  await service.stop();
}
