// A watched remote whose main has one commit that slows a pass down.
import { execFileSync } from "node:child_process";
import path from "node:path";
import type { Responses } from "../../../services/web/src/types.ts";
import { hostileText, remoteUrl, type ScriptedWorker } from "./ScriptedWorker.ts";
import { type Service, waitUntil } from "./Service.ts";

export const slowSubject = `Split all critical edges ${hostileText}`;

/** Starts a coordinator, lets it bisect twelve new commits, and returns the slow one's id. */
export async function measureHistory(service: Service, worker: ScriptedWorker): Promise<string> {
  const repository = path.join(service.directory, "remote.git");
  const configuration = `[url "${repository}"]\ninsteadOf = ${remoteUrl}\n[user]\nname = regbench\nemail = regbench@localhost\n`;
  service.environment.GIT_CONFIG_GLOBAL = service.writeFile("gitconfig", configuration);
  const runGit = (...words: string[]) =>
    execFileSync("git", ["--git-dir", repository, ...words], {
      env: { ...process.env, ...service.environment },
      input: "",
      encoding: "utf8",
    }).trim();
  runGit("init", "--bare", "--initial-branch=main");
  const tree = runGit("mktree");
  const slowIndex = 7;
  const commits = [runGit("commit-tree", "-m", "Start", tree)];
  for (let index = 1; index <= 12; ++index)
    commits.push(
      runGit(
        "commit-tree",
        "-p",
        commits.at(-1) ?? "",
        "-m",
        index === slowIndex ? slowSubject : `Change ${index}`,
        tree,
      ),
    );

  runGit("update-ref", "refs/heads/main", commits[0] ?? "");
  await service.startCoordinator(
    "--remote",
    remoteUrl,
    "--watch-seconds=1",
    "--lease-seconds=3600",
  );
  await worker.registerPrograms();
  await waitUntil(() => service.runSql("TABLE commits"));
  runGit("update-ref", "refs/heads/main", commits.at(-1) ?? "");
  worker.isChanged = ({ submission }) => {
    const { base, head } = submission?.source ?? {};
    return (
      commits.indexOf(base?.commit ?? "") < slowIndex &&
      commits.indexOf(head?.commit ?? "") >= slowIndex
    );
  };
  await worker.workUntil(async () => {
    const response = await fetch(`${service.webUrl}/api/v1/steps`);
    const { steps } = (await response.json()) as Responses["steps"];
    return steps[0]?.span?.commits === 1;
  });
  worker.isChanged = () => true;
  return commits[slowIndex] ?? "";
}
