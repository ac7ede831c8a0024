// /regbench comments, against a mock of GitHub.
import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { RunService } from "#proto/run_service";
import { mergeBase, MockGitHub, secret, token } from "./support/MockGitHub.ts";
import { hostileText, remoteUrl, ScriptedWorker, slowPass } from "./support/ScriptedWorker.ts";
import { Service, waitUntil } from "./support/Service.ts";

const github = new MockGitHub();
const service = await Service.create();
after(() => service.stop());
const flags = [
  ...[
    "--remote",
    remoteUrl,
    "--watch-seconds=0",
    "--targets=RISCV",
    "--github-allow-flag=-enable-misched=*",
  ],
  ...["--github-api-url", await github.start()],
  ...["--github-token-file", service.writeFile("token", `${token}\n`)],
  ...["--github-secret-file", service.writeFile("secret", `${secret}\n`)],
];
await service.startCoordinator(...flags);
const worker = new ScriptedWorker(service);
worker.testCount = 8;

const listRuns = async () => (await service.createClient(RunService).listRuns({})).runs;
const postComment = (...parameters: Parameters<MockGitHub["createEvent"]>) =>
  github.deliver(service.webUrl, github.createEvent(...parameters));
const isIdle = () =>
  !service.runSql("SELECT 1 FROM pull_request_commands WHERE due_time IS NOT NULL");

beforeEach(() => {
  Object.assign(github, { comments: [], statuses: [], requests: [], intercept: undefined });
});

test("a comment on a fork's pull request ends in one comment and a status", async () => {
  const head = "1".repeat(40);
  github.push(head, 600);
  github.headLabel = `contributor:${hostileText}`;
  const event = github.createEvent(
    1,
    "maintainer",
    "/regbench --targets arm,x86 --suite=codegen --head-arg -enable-misched=false\r\nThanks",
  );
  assert.equal(await github.deliver(service.webUrl, event), 200);
  assert.equal(await github.deliver(service.webUrl, event), 200);
  await waitUntil(() => github.comments[0]?.body.includes("Queued."));

  await service.startCoordinator(...flags);
  const preparation = await worker.lease();
  await waitUntil(() => github.comments[0]?.body.includes("Building"));
  await worker.complete(preparation);
  await worker.workUntil(isIdle);
  assert.equal(await github.deliver(service.webUrl, event), 200);
  assert.ok(isIdle());

  const [run, ...otherRuns] = await listRuns();
  assert.deepEqual(otherRuns, []);
  const { source, targets, suites, headArgs } = run?.submission ?? {};
  assert.deepEqual(
    [
      source?.repository,
      source?.base?.commit,
      source?.head?.commit,
      targets,
      suites?.map(({ name }) => name),
      headArgs,
    ],
    [remoteUrl, mergeBase, head, ["ARM", "X86"], ["codegen"], ["-enable-misched=false"]],
  );
  assert.equal(github.comments.length, 1);
  const body = github.comments[0]?.body ?? "";
  for (const text of [
    slowPass,
    `(<${run?.reportUri ?? ""}>)`,
    `--coordinator ${service.address}`,
    "\\<img src=x\\>",
  ])
    assert.ok(body.includes(text), text);
  assert.doesNotMatch(
    body,
    /@everyone|#1|\*\*bold|(?<!\\)<(img|b|\/script)|(?<!\\)\[link|https:\/\/x/,
  );
  assert.deepEqual(
    github.statuses.map(({ sha, state }) => [sha, state]),
    [
      [head, "pending"],
      [head, "failure"],
    ],
  );
  assert.deepEqual(github.statuses[1], {
    sha: head,
    state: "failure",
    context: "regbench",
    description: "Compile time is slower; cases fail",
    target_url: run?.reportUri,
  });
});

test("a bad signature, another repository, other comments and users without write access start nothing", async () => {
  const runCount = (await listRuns()).length;
  const event = github.createEvent(2, "maintainer", "/regbench");
  assert.equal(await github.deliver(service.webUrl, event, "another secret"), 403);
  assert.equal(
    (
      await fetch(`${service.webUrl}/github/webhook`, {
        method: "POST",
        body: JSON.stringify(event),
      })
    ).status,
    403,
  );
  assert.equal(
    await github.deliver(service.webUrl, {
      ...event,
      repository: { full_name: "a/b", clone_url: "https://git.invalid/a/b.git" },
    }),
    403,
  );
  assert.equal(await github.deliver(service.webUrl, { ...event, issue: { number: 2 } }), 200);
  for (const body of ["> /regbench", "/regbenchmark", "Try\n/regbench"])
    assert.equal(await postComment(2, "maintainer", body), 200);
  assert.ok(isIdle());
  assert.equal(github.requests.length, 0);

  for (const login of ["reader", "stranger"])
    assert.equal(await postComment(2, login, "/regbench"), 200);
  await waitUntil(isIdle);
  assert.deepEqual(
    github.requests.map(({ line }) => line.split("/").at(-1)),
    ["permission", "permission"],
  );
  assert.equal((await listRuns()).length, runCount);
});

test("a forbidden flag or a bad option starts nothing, and gets a reply that says why", async () => {
  const runCount = (await listRuns()).length;
  const replies = {
    "--head-arg=-load=plugin.so":
      "-load=plugin.so is not allowed; the coordinator allows -enable-misched=",
    "--base-llc /bin/true": "--base-llc is not an option",
    "--suite @everyone": "there is no suite '@<!-- -->everyone'",
  };
  for (const options of Object.keys(replies))
    await postComment(3, "maintainer", `/regbench ${options}`);
  await waitUntil(isIdle);
  assert.equal(github.comments.length, 3);
  for (const reply of Object.values(replies))
    assert.ok(
      github.comments.some(({ body }) => body.includes(reply)),
      reply,
    );
  assert.deepEqual([(await listRuns()).length, github.statuses], [runCount, []]);
});

test("a push after the comment is not measured, and a lost acknowledgement makes no second reply", async () => {
  const reviewedHead = "2".repeat(40);
  github.push(reviewedHead, 120);
  github.push("3".repeat(40), 10);
  github.intercept = (line, respond) => {
    const response = respond();
    return /^POST .*comments$/.test(line) ? { status: 502 } : response;
  };
  worker.isChanged = () => false;
  await postComment(4, "maintainer", "/regbench", 60);
  await worker.workUntil(() => github.statuses.length > 0 && isIdle());
  const [run] = await listRuns();
  assert.deepEqual(
    [run?.submission?.source?.head?.commit, run?.submission?.targets],
    [reviewedHead, ["RISCV"]],
  );
  assert.equal(github.comments.length, 1);
  assert.match(github.comments[0]?.body ?? "", /no difference/);
  assert.deepEqual(
    [github.statuses.at(-1)?.sha, github.statuses.at(-1)?.state],
    [reviewedHead, "success"],
  );
});

for (const limit of ["primary", "secondary"])
  test(`no request is sent during a ${limit} rate limit`, async () => {
    let resumeTime = 0;
    github.intercept = () => {
      github.intercept = undefined;
      resumeTime = 1000 * Math.floor(Date.now() / 1000 + 4);
      const headers: Record<string, string> =
        limit === "primary"
          ? { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(resumeTime / 1000) }
          : { "retry-after": "4" };
      return { status: limit === "primary" ? 403 : 429, headers };
    };
    for (const pullNumber of [5, 6])
      await postComment(pullNumber, "maintainer", "/regbench --help");
    await waitUntil(isIdle);
    assert.ok((github.requests[1]?.time ?? 0) >= resumeTime);
    assert.equal(github.comments.length, 2);
  });

test("a user's commands are limited to 30 an hour", async () => {
  const statuses = [];
  while (statuses.length < 31) statuses.push(await postComment(7, "flooder", "/regbench"));
  assert.deepEqual(statuses, [...Array<number>(30).fill(200), 429]);
});
