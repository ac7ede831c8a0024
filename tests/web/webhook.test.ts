// The plain webhook's payloads, sent through a proxy.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startMockServer } from "./support/mockServer.ts";
import {
  createSubmission,
  hostileText,
  remoteUrl,
  ScriptedWorker,
} from "./support/ScriptedWorker.ts";
import { Service, waitUntil } from "./support/Service.ts";

const service = await Service.create();
after(() => service.stop());
const worker = new ScriptedWorker(service);
worker.testCount = 8;

const webhookUrl = `${await startMockServer(() => ({ status: 500 }))}/secret`;
const proxiedRequests: { url: string | undefined; body: string }[] = [];
service.environment.no_proxy = "";
service.environment.http_proxy = await startMockServer(({ url }, body) => {
  proxiedRequests.push({ url, body });
  return { status: 204 };
});

/** Finishes a run of a branch with a long and hostile name, and returns what is posted. */
async function receivePayload(format: string): Promise<{ payload: unknown; link: string }> {
  await service.startCoordinator(
    "--remote",
    remoteUrl,
    "--watch-seconds=0",
    "--webhook",
    webhookUrl,
    "--webhook-format",
    format,
  );
  const name = await worker.finishRun(
    await worker.submit(createSubmission(hostileText + "é*".repeat(300), "1")),
  );
  const { url, body } = await waitUntil(() => proxiedRequests.pop());
  await waitUntil(() => !service.runSql("SELECT 1 FROM runs WHERE announce_time IS NOT NULL"));
  assert.equal(url, webhookUrl);
  return { payload: JSON.parse(body), link: `${service.webUrl}/${name}` };
}

test("Slack gets names only in a plain_text block", async () => {
  const { payload, link } = await receivePayload("slack");
  const { text, blocks } = payload as {
    text: string;
    blocks: { type: string; text: { type: string; text: string } }[];
  };
  assert.match(text, /^regbench run \d+ has ended$/);
  assert.deepEqual(blocks[1], {
    type: "section",
    text: { type: "mrkdwn", text: `<${link}|Open the report>` },
  });
  const answer = blocks[0]?.text;
  assert.equal(answer?.type, "plain_text");
  assert.ok(
    answer.text.includes(hostileText) &&
      answer.text.includes("Compile time") &&
      answer.text.length <= 3000,
  );
});

test("Discord gets an escaped embed that mentions nobody", async () => {
  const { payload, link } = await receivePayload("discord");
  const { embeds, allowed_mentions: mentions } = payload as {
    embeds: { url: string; description: string }[];
    allowed_mentions: unknown;
  };
  assert.deepEqual(mentions, { parse: [] });
  assert.equal(embeds[0]?.url, link);
  const { description } = embeds[0];
  assert.ok(description.replaceAll("\\", "").includes(hostileText) && description.length <= 4096);
  assert.doesNotMatch(description, /(?<!\\)[*[<@]/);
});

test("Teams gets an Adaptive Card with names only in text runs", async () => {
  const { payload, link } = await receivePayload("teams");
  const actions = [{ type: "Action.OpenUrl", title: "Open the report", url: link }];
  const body = [{ type: "RichTextBlock", inlines: [{ type: "TextRun" }] }];
  assert.partialDeepStrictEqual(payload, {
    type: "message",
    attachments: [
      {
        contentType: "application/vnd.microsoft.card.adaptive",
        content: { type: "AdaptiveCard", body, actions },
      },
    ],
  });
  assert.ok(JSON.stringify(payload).includes(hostileText));
});

test("the default format has the run, its link and the Markdown report", async () => {
  const { payload, link } = await receivePayload("json");
  assert.partialDeepStrictEqual(payload, {
    state: "RUN_STATE_SUCCEEDED",
    commit: "1".repeat(40),
    reportUri: link,
  });
  assert.match((payload as { text: string }).text, /### Passes/);
});
