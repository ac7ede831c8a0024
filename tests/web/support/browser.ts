// Chromium, with the checks that every page has to pass.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

export function launchBrowser(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Runs `usePage` in a new browser profile. It fails if the page throws, violates its content security
 * policy, or requests anything from another origin.
 */
export async function withPage(
  browser: Browser,
  url: string,
  usePage: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.setDefaultTimeout(30_000);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on(
    "console",
    (message) =>
      message.text().includes("Content Security Policy") && problems.push(message.text()),
  );
  page.on(
    "request",
    (request) =>
      new URL(request.url()).origin !== new URL(url).origin && problems.push(request.url()),
  );
  try {
    await page.goto(url);
    await usePage(page);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

export const waitForText = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export const clickLink = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name }).first().click();

/** Checks accessibility, that the page does not scroll sideways, and that no name became markup. */
export async function auditPage(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const findings = await page.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
      resultTypes: ["violations"],
    });
    const { scrollWidth, clientWidth } = document.documentElement;
    return {
      violations: violations.map(
        ({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""} ${nodes[0]?.failureSummary ?? ""}`,
      ),
      overflowPixels: scrollWidth - clientWidth,
      injectedCount: document.querySelectorAll("img, b, a[href^='https://x.invalid']").length,
    };
  });
  assert.deepEqual(
    { url: page.url(), ...findings },
    { url: page.url(), violations: [], overflowPixels: 0, injectedCount: 0 },
  );
}
