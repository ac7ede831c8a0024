// The HTTP server's limits, and the access rules of the JSON API.
import assert from "node:assert/strict";
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import https from "node:https";
import net from "node:net";
import { after, test } from "node:test";
import tls from "node:tls";
import { auditPage, clickLink, launchBrowser, waitForText, withPage } from "./support/browser.ts";
import { createSubmission, remoteUrl, ScriptedWorker } from "./support/ScriptedWorker.ts";
import { Service, waitUntil } from "./support/Service.ts";

const service = await Service.create();
after(() => service.stop());
service.enableTls();
tls.setDefaultCACertificates([service.certificate ?? ""]);
const flags = ["--remote", remoteUrl, "--watch-seconds=0"];
await service.startCoordinator(...flags);

const worker = new ScriptedWorker(service);
worker.testCount = 8;
const pushedRun = await worker.finishRun(await worker.submit(createSubmission("pushed", "1")));
const digest = await worker.uploadBlob("a patch");
const patchedRun = await worker.finishRun(
  await worker.submit(createSubmission("unpushed", "2", digest)),
);
const localRun = await worker.submit({
  source: { ...createSubmission("unpushed", "3").source, repository: "/llvm" },
});

const sendRequest = (path: string, token = "") =>
  fetch(`${service.webUrl}/${path}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    redirect: "manual",
  });
const getStatus = async (path: string, token = "") => (await sendRequest(path, token)).status;
const getText = async (path: string, token = "") => (await sendRequest(path, token)).text();
const listRunPaths = (run: string) => [
  run,
  ...["", "/report", "/summary", "/passes", "/cases", "/diffs", "/omissions"].map(
    (suffix) => `api/v1/${run}${suffix}`,
  ),
];
const sitePaths = [
  "",
  "history",
  "workers",
  ...["runs", "history", "steps", "series"].map((resource) => `api/v1/${resource}`),
];

test("each path needs a reader's token by default", async () => {
  const [readerToken, workerToken] = ["read", "worker"].map((role) =>
    service.runRegbench("token", "create", role, "--role", role),
  );
  for (const path of [...sitePaths, ...listRunPaths(pushedRun)]) {
    const statuses = await Promise.all(
      ["", "unknown", workerToken, readerToken].map((token) => getStatus(path, token)),
    );
    assert.deepEqual(statuses, [401, 401, 403, 200], path);
  }
  assert.equal(await getStatus("api/v1/queue"), 401);
  assert.equal(await getStatus("api/v1/queue", workerToken), 200);
});

test("bad requests get a status and a message", async () => {
  for (const [path, status, message] of [
    ["api/v1/runs?colour=red", 400, /'colour' is not a field/],
    ["api/v1/runs?pageSize=many", 400, /invalid/],
    ["api/v1/runs?states=BUSY", 400, /invalid/],
    ["api/v1/runs?pageToken=%ff%00%", 400, /page token/],
    ["api/v1/runs/x", 400, /a run's name/],
    ["api/v1/runs/99", 404, /there is no runs\/99/],
    ["api/v1/history?executed=true", 400, /require a program/],
    [`api/v1/${localRun}/report`, 400, /no report yet/],
    ["api/v1/blobs", 404, /no such path/],
  ] as const) {
    const response = await sendRequest(path, service.adminToken);
    assert.equal(response.status, status, path);
    assert.match(((await response.json()) as { message: string }).message, message);
  }
  assert.equal((await fetch(service.webUrl, { method: "POST" })).status, 405);
  assert.equal(
    (await fetch(service.webUrl, { headers: { padding: "x".repeat(17_000) } })).status,
    431,
  );
});

test("--public-read opens pushed runs, and never unpushed work", async () => {
  // The rows are as the previous schema left them, so the backfill is what makes a run public.
  service.runSql(
    "UPDATE runs SET is_pushed = NULL; UPDATE reports SET answer = NULL, verdicts = NULL",
  );
  await service.startCoordinator(...flags, "--public-read");
  await waitUntil(async () =>
    (await getText("api/v1/runs?verdicts=RUN_VERDICT_SLOWER")).includes("Compile time"),
  );

  for (const path of [...sitePaths, ...listRunPaths(pushedRun)])
    assert.equal(await getStatus(path), 200, path);
  for (const path of [...listRunPaths(patchedRun), ...listRunPaths(localRun), "login"])
    assert.equal(await getStatus(path), 401, path);
  assert.doesNotMatch(await getText("api/v1/runs"), /unpushed/);
  assert.doesNotMatch(await getText(`api/v1/${pushedRun}?name=${patchedRun}`), /unpushed/);
  assert.match(await getText(`api/v1/${patchedRun}`, service.adminToken), /unpushed/);
  assert.equal(await getStatus("login", service.adminToken), 303);
  assert.equal(await getStatus("api/v1/runs", "unknown"), 401);
});

test("a visitor of a public site sees unpushed work after signing in", async () => {
  await using browser = await launchBrowser();
  const options = {
    ignoreHTTPSErrors: true,
    httpCredentials: { username: "any", password: service.adminToken },
    viewport: { width: 390, height: 900 },
  };
  await withPage(
    browser,
    service.webUrl,
    async (page) => {
      await waitForText(page, "Compile time");
      assert.equal(await page.getByText("unpushed").count(), 0);
      await auditPage(page);
      await clickLink(page, "Sign in");
      await waitForText(page, "unpushed");
    },
    options,
  );
});

test("600 clients that send their headers slowly are all held, and delay nobody", async () => {
  const options = {
    host: "127.0.0.1",
    port: Number(new URL(service.webUrl).port),
    secureContext: tls.createSecureContext(),
  };
  const sockets = await Promise.all(
    Array.from({ length: 600 }, async () => {
      const socket = tls.connect(options);
      await once(socket, "secureConnect");
      socket.write("GET /api/v1/queue HTTP/1.1\r\nHost: localhost\r\n");
      return socket;
    }),
  );
  assert.equal(await getStatus(pushedRun), 200);
  const statusLines = await Promise.all(
    sockets.map(async (socket) => {
      socket.write("Connection: close\r\n\r\n");
      return Buffer.concat(await socket.toArray())
        .toString()
        .split("\r", 1)[0];
    }),
  );
  assert.deepEqual(new Set(statusLines), new Set(["HTTP/1.1 200 OK"]));
});

test("over the connection limit, the oldest stalled client is dropped for a new one", async () => {
  const sockets: net.Socket[] = [];
  while (sockets.length < 850) {
    const socket = net.connect(Number(new URL(service.webUrl).port), "127.0.0.1").resume();
    sockets.push(socket);
    await once(socket, "connect");
  }
  // fetch would reuse an idle connection, which is older than these and so is dropped too.
  const request = https.get(`${service.webUrl}/${pushedRun}`, { agent: false });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  assert.equal(response.resume().statusCode, 200);
  await waitUntil(() => sockets[0]?.closed, 10);
  assert.equal(sockets.at(-1)?.closed, false);
  for (const socket of sockets) socket.destroy();
});
