// A run's page follows the run by itself.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ErrorCode } from "#proto/error_code";
import { RunPhase } from "#proto/run";
import { RunService } from "#proto/run_service";
import { auditPage, launchBrowser, waitForText, withPage } from "./support/browser.ts";
import {
  createSubmission,
  hostileText,
  remoteUrl,
  ScriptedWorker,
} from "./support/ScriptedWorker.ts";
import { Service } from "./support/Service.ts";

const service = await Service.create();
after(() => service.stop());
await service.startCoordinator("--remote", remoteUrl, "--watch-seconds=0", "--lease-seconds=600");
const browser = await launchBrowser();
after(() => browser.close());
const worker = new ScriptedWorker(service);
worker.estimatedMillis = 200;

const hasReport = async (name: string) => (await worker.getRun(name))?.hasReport;
const cancelRun = (name: string) => service.createClient(RunService).cancelRun({ name });

test("a full run is followed from queued to final, across a database restart", async () => {
  const earlierRun = await worker.submit(createSubmission("earlier", "1"));
  const name = await worker.submit(createSubmission("followed", "2"));
  await withPage(browser, `${service.webUrl}/${name}`, async (page) => {
    await page.evaluate(() => {
      const fractions: number[] = [];
      Object.assign(window, { fractions });
      setInterval(() => fractions.push(document.querySelector("progress")?.value ?? NaN), 20);
    });
    await waitForText(page, "Position 2 in the queue. No worker is connected.");
    await cancelRun(earlierRun);
    await waitForText(page, "Position 1 in the queue");

    const preparation = await worker.lease();
    await page.locator("[aria-current=step]", { hasText: "Building" }).waitFor();
    await worker.complete(preparation);
    await worker.workUntil(() => hasReport(name));
    await waitForText(page, "This is an early answer");
    assert.doesNotMatch(await page.locator("main").innerText(), /--quick/);

    await service.stopDatabase();
    await waitForText(page, "Retrying…");
    await waitForText(page, "This is an early answer");
    await service.startDatabase();
    await page.getByRole("alert").waitFor({ state: "detached" });

    for (const [phase, label] of [
      [RunPhase.REPEATING, "Repeats"],
      [RunPhase.CONFIRMING, "Native timing"],
    ] as const) {
      // The lease is held while the page catches up.
      for (let leased = await worker.lease(); ; leased = await worker.lease()) {
        const isReached = (await worker.getRun(name))?.phase === phase;
        if (isReached) await page.locator("[aria-current=step]", { hasText: label }).waitFor();
        await worker.complete(leased);
        if (isReached) break;
      }
    }
    await waitForText(page, "native CPU time");
    assert.doesNotMatch(await page.locator("main").innerText(), /early answer|sample/);
    assert.equal(await page.getByRole("progressbar").count(), 0);

    // The array would be gone after a reload.
    const fractions = (await page.evaluate<number[]>("fractions")).filter(Number.isFinite);
    assert.ok(new Set(fractions).size >= 5);
    assert.deepEqual(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
  });
});

test("a run that is cancelled after its early answer says so", async () => {
  const name = await worker.submit(createSubmission("cancelled", "3"));
  await worker.workUntil(() => hasReport(name));
  await withPage(browser, `${service.webUrl}/${name}`, async (page) => {
    await waitForText(page, "the run has not finished");
    await cancelRun(name);
    await waitForText(page, "The run was cancelled after this early answer.");
    assert.doesNotMatch(await page.locator("main").innerText(), /not finished/);
  });
});

test("a failed run shows its log, its worker and a command that retries it", async () => {
  const name = await worker.submit(createSubmission("broken", "4"));
  const failure = {
    code: ErrorCode.HEAD_BUILD_FAILED,
    message: `the head does not compile\nPHIElimination.cpp:1: error: ${hostileText}`,
  };
  await withPage(browser, `${service.webUrl}/${name}`, async (page) => {
    await worker.complete(await worker.lease(), { result: { case: "failure", value: failure } });
    await waitForText(page, `PHIElimination.cpp:1: error: ${hostileText}`);
    await waitForText(page, `Worker: ${worker.name}`);
    await auditPage(page);
    const command = await page.locator("pre", { hasText: "regbench retry" }).innerText();
    assert.match(service.runRegbench(...command.split(" ").slice(1)), /^runs\/\d+$/);
  });
});

test("an unknown run is a 404 that says so", async () => {
  assert.equal((await fetch(`${service.webUrl}/runs/999`)).status, 404);
  await withPage(browser, `${service.webUrl}/runs/999`, (page) =>
    waitForText(page, "there is no runs/999"),
  );
});
