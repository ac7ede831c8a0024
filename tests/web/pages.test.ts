// Every page, served and as a report file. Set SCREENSHOT_DIRECTORY to keep a picture of each.
import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { ErrorCode } from "#proto/error_code";
import { RunService } from "#proto/run_service";
import { auditPage, clickLink, launchBrowser, waitForText, withPage } from "./support/browser.ts";
import { measureHistory, slowSubject } from "./support/history.ts";
import {
  addedPass,
  createSubmission,
  hostileText,
  ScriptedWorker,
  slowPass,
} from "./support/ScriptedWorker.ts";
import { Service } from "./support/Service.ts";

const service = await Service.create();
after(() => service.stop());
const worker = new ScriptedWorker(service);
worker.testCount = 8;
const slowCommit = await measureHistory(service, worker);

const branch = `perf/${hostileText}`;
worker.isChanged = () => false;
const firstPush = await worker.finishRun(await worker.submit(createSubmission(branch, "1")));
worker.isChanged = () => true;
worker.testCount = 120;
worker.targets = ["AArch64", "AMDGPU", "ARM", "Hexagon", "RISCV", "X86"];
const secondPush = await worker.finishRun(await worker.submit(createSubmission(branch, "2")));
const explained = service
  .createClient(RunService)
  .explainPass({ name: secondPush, pass: slowPass, caseName: "test-0.ll" });
await worker.complete(await worker.lease(), {
  result: {
    case: "explanation",
    value: {
      target: "X86",
      pass: slowPass,
      caseName: "test-0.ll",
      lines: [{ file: "llvm/lib/A.cpp", line: 7, text: hostileText, change: 300, isChanged: true }],
      inputFunctions: [{ function: "main", base: 1000, head: 1200 }],
      callTree: [
        { depth: 0, function: slowPass, base: 1000, head: 1200 },
        { depth: 1, function: hostileText, head: 300, headCalls: 4, file: "A.cpp", line: 7 },
        { depth: 1, function: "cheaper", base: 900, head: 800 },
      ],
    },
  },
});
await explained;
const failedRun = await worker.submit(createSubmission("broken", "3"));
await worker.complete(await worker.lease(), {
  result: {
    case: "failure",
    value: {
      code: ErrorCode.HEAD_BUILD_FAILED,
      message: `the head does not compile\n${hostileText}`,
    },
  },
});
const buildingRun = await worker.submit(createSubmission("building", "5"));
await worker.lease();
const queuedRun = await worker.submit(createSubmission("waiting", "4"));

const runUrl = `${service.webUrl}/${secondPush}`;
const reportFile = path.join(service.directory, "report.html");
service.runRegbench("report", secondPush, "--coordinator", service.address, "-o", reportFile);

const browser = await launchBrowser();
after(() => browser.close());

const getCell = (page: Page, rowText: string, target: string) =>
  page.locator("tr", { hasText: rowText }).first().locator(`td[data-label="${target}"] a`);
const listFirstCells = (page: Page) => page.locator("tbody td.name").allInnerTexts();

for (const [kind, url, offline] of [
  ["served", runUrl, false],
  ["file", pathToFileURL(reportFile).href, true],
] as const) {
  /** The page's URL shows `text` after a reload, and in another browser profile. */
  async function checkLink(page: Page, text: string | RegExp): Promise<void> {
    await waitForText(page, text);
    await page.reload();
    await waitForText(page, text);
    await withPage(browser, page.url(), (copy) => waitForText(copy, text), { offline });
  }

  test(`${kind}: a pass's page has its flame graph, which zooms`, () =>
    withPage(
      browser,
      url,
      async (page) => {
        await clickLink(page, /^Passes$/);
        await getCell(page, slowPass, "X86").click();
        await waitForText(page, "lib/A.cpp:7 changed");
        const getWidth = async (name: string) =>
          (await page.getByRole("button", { name, exact: true }).boundingBox())?.width ?? NaN;
        const getShare = async (name: string) =>
          ((await getWidth(name)) / (await getWidth(slowPass))).toFixed(2);
        assert.deepEqual(
          [await getShare(hostileText), await getShare("cheaper")],
          ["0.75", "0.25"],
        );
        const tops = await page
          .locator(".flame button")
          .evaluateAll((boxes) => boxes.map((box) => (box as HTMLElement).offsetTop));
        assert.deepEqual(tops, [0, 24, 24]);
        await auditPage(page);
        await page.getByLabel("Width").selectOption("base");
        assert.equal(await getShare("cheaper"), "0.90");
        await page.getByRole("button", { name: "cheaper" }).click();
        await waitForText(page, "cheaper: −100 instructions");
        assert.equal(await getShare("cheaper"), "1.00");
      },
      { offline },
    ));

  test(`${kind}: a heat-map cell opens its pass, and Back restores the search`, () =>
    withPage(
      browser,
      url,
      async (page) => {
        await clickLink(page, /^Passes$/);
        await page.getByLabel("Sort by").selectOption("name");
        assert.match((await listFirstCells(page))[0] ?? "", new RegExp(`^${addedPass}`));
        await page.getByLabel("Search passes").pressSequentially("phi nodes");
        assert.equal((await listFirstCells(page)).length, 1);
        await getCell(page, slowPass, "X86").click();
        await waitForText(page, "llvm/test/CodeGen/X86/test-119.ll:1");
        await waitForText(page, `--target X86 --coordinator ${service.address}`);
        await checkLink(page, `${slowPass} on X86`);
        await page.goBack();
        assert.equal(await page.getByLabel("Search passes").inputValue(), "phi nodes");
      },
      { offline },
    ));

  test(`${kind}: an entry of the summary opens its diff, and diffs are filtered and paged`, () =>
    withPage(
      browser,
      url,
      async (page) => {
        await clickLink(page, "AArch64/test-0.ll");
        await checkLink(page, "f0:");
        assert.deepEqual(await page.locator("mark").allInnerTexts(), ["1", "2"]);
        await clickLink(page, "List of diffs");
        await waitForText(page, "72 cases");
        await clickLink(page, "Next page");
        await page.getByRole("link", { name: "Next page" }).waitFor({ state: "detached" });
        assert.equal((await listFirstCells(page)).length, 22);
        await page.getByLabel("Target").selectOption("ARM");
        await page.getByLabel("Kind").selectOption("DIFF_KIND_CODEGEN");
        await page.getByLabel("Search paths").fill("TEST-1");
        await checkLink(page, /^3 cases$/);
      },
      { offline },
    ));

  test(`${kind}: a program has a link, and labels say what they cover`, () =>
    withPage(
      browser,
      url,
      async (page) => {
        await clickLink(page, /^Programs$/);
        await waitForText(page, "regalloc.NumSpills");
        await getCell(page, "sqlite O2", "ARM").click();
        await checkLink(page, "sqlite O2 on ARM");
        await waitForText(page, "Executed instructions by function");
        await clickLink(page, /^Totals$/);
        await waitForText(page, "Sum of timed cases except the scaling suite");
        assert.match(
          await page.locator("tr", { hasText: "Peak heap of each case, summed" }).innerText(),
          /GiB/,
        );
        await clickLink(page, /^Growth$/);
        await page.getByLabel("Search passes").fill(addedPass);
        await waitForText(page, "not run on the base");
        await clickLink(page, "Changed lines");
        await waitForText(page, "10–12");
      },
      { offline },
    ));
}

test("a served run loads the text of a diff only when it is opened", () =>
  withPage(browser, `${runUrl}#scope`, async (page) => {
    await waitForText(page, "Counter:");
    const response = page.waitForResponse(/\/diffs\?/);
    await clickLink(page, /^Diffs$/);
    assert.doesNotMatch(await (await response).text(), /@@/);
  }));

test("a pass is reached with the keyboard alone", () =>
  withPage(browser, runUrl, async (page) => {
    for (const text of [/^Passes$/, /^\+30%/]) {
      await page.getByRole("link", { name: text }).first().waitFor();
      for (
        let pressCount = 0;
        !text.test(await page.evaluate(() => document.activeElement?.textContent ?? ""));
        ++pressCount
      ) {
        assert.ok(pressCount < 50, `Tab does not reach ${text.source}`);
        await page.keyboard.press("Tab");
      }
      await page.keyboard.press("Enter");
    }
    await waitForText(page, `${slowPass} on AArch64`);
    assert.equal(await page.evaluate(() => document.activeElement?.tagName), "MAIN");
  }));

test("the list shows answers and filters, and a branch is followed from push to push", () =>
  withPage(browser, service.webUrl, async (page) => {
    async function checkRuns(query: string, expectedRuns: string[]): Promise<void> {
      await page.goto(`${service.webUrl}/?${query}`);
      await page.locator(".run-list").waitFor();
      const links = await page.locator(".run-list td.name a").all();
      assert.deepEqual(
        await Promise.all(links.map((link) => link.getAttribute("href"))),
        expectedRuns.map((name) => `/${name}`),
      );
    }
    await checkRuns("state=RUN_STATE_QUEUED", [queuedRun]);
    await checkRuns("state=RUN_STATE_PREPARING", [buildingRun]);
    await checkRuns("state=RUN_STATE_FAILED", [failedRun]);
    await checkRuns("source=branches&verdict=RUN_VERDICT_UNCHANGED", [firstPush]);
    await checkRuns("source=branches&verdict=RUN_VERDICT_FAILING_CASES", [secondPush]);
    await checkRuns("source=branches&submitter=history", []);
    await checkRuns("branch=PERF/", [secondPush, firstPush]);
    await waitForText(page, "Output: 1 failing case");

    await page.goto(
      `${runUrl}?${new URLSearchParams({ view: "passes", pass: slowPass, target: "ARM" }).toString()}`,
    );
    await clickLink(page, "Previous push");
    await waitForText(page, /^unchanged$/);
    await waitForText(page, `${slowPass} on ARM`);
    await clickLink(page, "Next push");
    await waitForText(page, /^slower$/);
  }));

test("a change point on main leads to its commit and its run", () =>
  withPage(browser, `${service.webUrl}/history`, async (page) => {
    await page.getByLabel("Target").selectOption("ARM");
    await page.getByLabel("Pass or program").selectOption(slowPass);
    await waitForText(page, `${slowPass} on ARM`);
    const { points } = (await (await fetch(`${service.webUrl}/api/v1/history`)).json()) as {
      points: { span: { position: string } }[];
    };
    const [first = 0, last = 0] = [points[0], points.at(-1)].map((point) =>
      Number(point?.span.position),
    );
    const plot = page.locator(".u-over");
    const width = (await plot.boundingBox())?.width ?? 0;
    // The slow commit is number 8, and the axis has a margin of half a commit.
    await plot.click({ position: { x: (width * (8 - first + 0.5)) / (last - first + 1), y: 50 } });
    const commit = page.getByRole("region", { name: "Selected commit" });
    await commit.getByRole("heading", { name: slowSubject }).waitFor();
    assert.equal(
      await commit.getByRole("link").first().getAttribute("href"),
      `https://git.invalid/llvm/llvm-project/commit/${slowCommit}`,
    );
    await clickLink(page, "Open run");
    await waitForText(page, "main #8");
    await waitForText(page, `${slowPass} on ARM`);

    await page.goBack();
    for (const series of ["sqlite O2: compile time", "sqlite O2: executed instructions"]) {
      await page.getByLabel("Pass or program").selectOption(series);
      await waitForText(page, `${series} on ARM`);
      await commit.getByText("slower").waitFor();
    }
  }));

const createRunPath = (parameters: Record<string, string>) =>
  `${secondPush}?${new URLSearchParams(parameters).toString()}`;
/** Each page, and a text that shows that it has loaded. */
const pages: Record<string, [string, string]> = {
  runs: ["", branch],
  queued: [queuedRun, "in the queue"],
  failed: [failedRun, hostileText],
  overview: [secondPush, "Next commands"],
  passes: [createRunPath({ view: "passes" }), `Pass ${hostileText}`],
  pass: [
    createRunPath({ view: "passes", pass: slowPass, target: "ARM" }),
    "under the first layout",
  ],
  totals: [createRunPath({ view: "totals" }), "Geometric mean"],
  growth: [createRunPath({ view: "growth" }), "(dashed)"],
  programs: [createRunPath({ view: "programs" }), `lua ${hostileText}`],
  program: [
    createRunPath({ view: "programs", program: "sqlite", config: "O2", target: "ARM" }),
    "Code size",
  ],
  diffs: [createRunPath({ view: "diffs", target: "ARM" }), "12 cases"],
  diff: [
    createRunPath({ view: "diffs", case: `llvm/test/CodeGen/ARM/${hostileText}.ll:1` }),
    "f4:",
  ],
  coverage: [createRunPath({ view: "coverage" }), `${hostileText}.cpp`],
  scope: [createRunPath({ view: "scope" }), "Counter:"],
  history: [`history?target=ARM&pass=${slowPass}&commit=${slowCommit}`, "Since the start"],
  workers: ["workers", worker.name],
};

const screenshotDirectory = process.env.SCREENSHOT_DIRECTORY;
for (const [name, [pagePath, text]] of Object.entries(pages))
  test(`the ${name} page is accessible, fits 390 px and keeps names as text`, () =>
    withPage(browser, `${service.webUrl}/${pagePath}`, async (page) => {
      await waitForText(page, text);
      for (const [colorScheme, width, isAudited] of [
        ["light", 1280, true],
        ["dark", 1280, false],
        ["dark", 390, true],
        ["light", 390, false],
      ] as const) {
        if (!isAudited && !screenshotDirectory) continue;
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 900 });
        if (screenshotDirectory)
          await page.screenshot({
            path: `${screenshotDirectory}/${name}-${colorScheme}-${width}.png`,
            fullPage: true,
          });
        if (isAudited) await auditPage(page);
      }
    }));
