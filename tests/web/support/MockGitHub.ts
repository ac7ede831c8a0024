// The part of GitHub that regbench uses. Its paths and bodies are checked against the types that Octokit generates from GitHub's OpenAPI description.
import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { components, operations, paths } from "@octokit/openapi-types";
import type { components as webhooks } from "@octokit/openapi-webhooks-types";
import { type MockResponse, startMockServer } from "./mockServer.ts";
import { remoteUrl } from "./ScriptedWorker.ts";

type DeepPartial<T> = T extends object ? { [Key in keyof T]?: DeepPartial<T[Key]> } : T;
type Schema<Name extends keyof components["schemas"]> = DeepPartial<components["schemas"][Name]>;
type CommitStatus =
  operations["repos/create-commit-status"]["requestBody"]["content"]["application/json"];
export type CommentEvent = DeepPartial<webhooks["schemas"]["webhook-issue-comment-created"]>;

export const token = "mock-token";
export const secret = "mock-secret";
export const mergeBase = "b".repeat(40);
const [repositoryName, forkName] = ["llvm/llvm-project", "contributor/llvm-project"];
const permissions: Record<string, string> = { maintainer: "write", reader: "read" };

const formatTimestamp = (secondsAgo: number) =>
  new Date(Date.now() - 1000 * secondsAgo).toISOString().replace(/\.\d+/, "");

/** One repository, whose pull requests all come from one branch of a fork. */
export class MockGitHub {
  comments: { id: number; body: string; pullNumber: number }[] = [];
  statuses: (CommitStatus & { sha: string })[] = [];
  requests: { time: number; line: string }[] = [];
  headLabel = "contributor:faster";
  /** Replaces the response to a request. `respond` applies the request. */
  intercept: ((line: string, respond: () => MockResponse) => MockResponse) | undefined;

  /** Newest first. */
  readonly #pushes: Schema<"activity">[] = [];
  #lastCommentId = 1000;

  readonly start = () => startMockServer((request, body) => this.#handleRequest(request, body));

  push(sha: string, secondsAgo: number): void {
    const before = this.#pushes[0]?.after ?? "0".repeat(40);
    this.#pushes.unshift({
      before,
      after: sha,
      ref: "refs/heads/faster",
      timestamp: formatTimestamp(secondsAgo),
      activity_type: "push",
    });
  }

  createEvent(pullNumber: number, login: string, body: string, secondsAgo = 0): CommentEvent {
    return {
      action: "created",
      comment: {
        id: ++this.#lastCommentId,
        body,
        user: { login },
        created_at: formatTimestamp(secondsAgo),
      },
      issue: { number: pullNumber, pull_request: { merged_at: null } },
      repository: { full_name: repositoryName, clone_url: remoteUrl },
    };
  }

  /** Returns the status of the delivery. */
  async deliver(webUrl: string, event: CommentEvent, signingSecret = secret): Promise<number> {
    const body = JSON.stringify(event);
    const headers = {
      "content-type": "application/json",
      "x-github-delivery": crypto.randomUUID(),
      "x-github-event": "issue_comment",
      "x-hub-signature-256": `sha256=${createHmac("sha256", signingSecret).update(body).digest("hex")}`,
    };
    return (await fetch(`${webUrl}/github/webhook`, { method: "POST", headers, body })).status;
  }

  #handleRequest({ method = "", url = "", headers }: IncomingMessage, body: string): MockResponse {
    const line = `${method} ${url}`;
    this.requests.push({ time: Date.now(), line });
    if (headers.authorization !== `Bearer ${token}` || !headers["user-agent"])
      return { status: 401, body: { message: "Bad credentials" } };
    const respond = () => {
      const result = this.#route(method, new URL(url, "http://mock"), body);
      return result
        ? { status: method === "POST" ? 201 : 200, body: result }
        : { status: 404, body: { message: "Not Found" } };
    };
    return this.intercept?.(line, respond) ?? respond();
  }

  #route(method: string, url: URL, body: string): object | undefined {
    /** The path's last parameter, if the request is for this operation. */
    const match = <Path extends keyof paths>(
      routeMethod: keyof paths[Path] & string,
      path: Path,
      repository = repositoryName,
    ) => {
      const pattern = path.replace("{owner}/{repo}", repository).replace(/\{\w+\}/, "([^/]+)");
      const groups =
        routeMethod === method.toLowerCase() && new RegExp(`^${pattern}$`).exec(url.pathname);
      return groups ? groups.at(-1) : undefined;
    };
    const parseComment = () => JSON.parse(body) as { body: string };
    const [newestPush] = this.#pushes;

    let parameter: string | undefined;
    if ((parameter = match("get", "/repos/{owner}/{repo}/collaborators/{username}/permission")))
      return {
        permission: permissions[parameter] ?? "none",
      } satisfies Schema<"repository-collaborator-permission">;
    if (match("get", "/repos/{owner}/{repo}/pulls/{pull_number}"))
      return {
        state: "open",
        base: { ref: "release/22.x", sha: "c".repeat(40) },
        head: {
          ref: "faster",
          label: this.headLabel,
          sha: newestPush?.after,
          repo: { full_name: forkName, pushed_at: newestPush?.timestamp },
        },
      } satisfies Schema<"pull-request">;
    if (match("get", "/repos/{owner}/{repo}/activity", forkName))
      return this.#pushes.filter(({ ref }) => ref === url.searchParams.get("ref"));
    if (match("get", "/repos/{owner}/{repo}/compare/{basehead}")?.startsWith("release%2F22.x..."))
      return {
        merge_base_commit: { sha: mergeBase },
        ahead_by: 2,
      } satisfies Schema<"commit-comparison">;
    if ((parameter = match("get", "/repos/{owner}/{repo}/issues/{issue_number}/comments")))
      return this.comments.filter(
        ({ pullNumber }) => pullNumber === Number(parameter),
      ) satisfies Schema<"issue-comment">[];
    if ((parameter = match("post", "/repos/{owner}/{repo}/issues/{issue_number}/comments"))) {
      this.comments.push({
        id: ++this.#lastCommentId,
        pullNumber: Number(parameter),
        ...parseComment(),
      });
      return this.comments.at(-1);
    }
    if ((parameter = match("patch", "/repos/{owner}/{repo}/issues/comments/{comment_id}"))) {
      const comment = this.comments.find(({ id }) => id === Number(parameter));
      return comment && Object.assign(comment, parseComment());
    }
    if ((parameter = match("post", "/repos/{owner}/{repo}/statuses/{sha}"))) {
      this.statuses.push({ sha: parameter, ...(JSON.parse(body) as CommitStatus) });
      return this.statuses.at(-1);
    }
    return undefined;
  }
}
