// A worker that speaks the real protocol and invents its results, so that a test decides when each task ends.
import { Readable } from "node:stream";
import { zstdCompressSync } from "node:zlib";
import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { BlobService } from "#proto/blob_service";
import { FileRole } from "#proto/change_coverage";
import { DiffKind } from "#proto/diff";
import type { CaseResultSchema } from "#proto/measurement";
import type { Run } from "#proto/run";
import { RunService } from "#proto/run_service";
import { Counter, type SubmissionSchema } from "#proto/submission";
import { type Task, TaskResultSchema } from "#proto/task";
import { type LeaseTaskResponse, WorkerService } from "#proto/worker_service";
import type { Case } from "#proto/case";
import { type Service, waitUntil } from "./Service.ts";

export const remoteUrl = "https://git.invalid/llvm/llvm-project.git";
export const slowPass = "Eliminate PHI nodes for register allocation";
/** It only runs on the head. */
export const addedPass = "Added Pass";
/** Every name that a user controls has this in it. */
export const hostileText =
  "</script><img src=x><b>{{style}} **bold** [link](https://x.invalid) @everyone #1";

type TaskResult = MessageInitShape<typeof TaskResultSchema>;
type Submission = MessageInitShape<typeof SubmissionSchema>;

export function createSubmission(label: string, headDigit: string, patchDigest = "") {
  const [base, head] = [
    { commit: "a".repeat(40), label: "main" },
    { commit: headDigit.repeat(40), label, patchDigest },
  ];
  return { source: { repository: remoteUrl, base, head } } satisfies Submission;
}

export class ScriptedWorker {
  readonly name = `worker ${hostileText}`;
  targets = ["ARM", "X86"];
  passes = [
    slowPass,
    "Greedy Register Allocator",
    "Live Interval Analysis",
    `Pass ${hostileText}`,
    addedPass,
  ];
  testCount = 120;
  /** At 200 ms, the default tests take long enough for an early answer. */
  estimatedMillis = 1;
  /** Whether the head of a task is slower, and has diffs. */
  isChanged: (task: Task) => boolean = () => true;
  hasDiff = (caseIndex: number) => caseIndex % 2 === 0;

  readonly #service: Service;

  constructor(service: Service) {
    this.#service = service;
  }

  async uploadBlob(content: string): Promise<string> {
    const pieces = Readable.from([{ data: Buffer.from(content) }]);
    return (await this.#service.createClient(BlobService).uploadBlob(pieces)).digest;
  }

  /** Adds `programs` and `execution` to the default suites. */
  async registerPrograms(): Promise<void> {
    const suite = { name: "programs", digest: await this.uploadBlob("never read") };
    await this.#service.createClient(RunService).registerSuite({ suite });
  }

  async submit(submission: Submission): Promise<string> {
    const { run } = await this.#service.createClient(RunService).submitRun({ submission });
    return run?.name ?? "";
  }

  async getRun(name: string): Promise<Run | undefined> {
    return (await this.#service.createClient(RunService).getRun({ name })).run;
  }

  async #tryLease(): Promise<LeaseTaskResponse | undefined> {
    const request = { worker: this.name, environmentDigests: ["scripted"], wait: { nanos: 50e6 } };
    const response = await this.#service.createClient(WorkerService).leaseTask(request);
    return response.task && response;
  }

  readonly lease = () => waitUntil(() => this.#tryLease());

  async complete(
    { lease, task }: LeaseTaskResponse,
    result = task && this.#createResult(task),
  ): Promise<void> {
    const data = zstdCompressSync(toBinary(TaskResultSchema, create(TaskResultSchema, result)));
    await this.#service.createClient(WorkerService).streamResult(Readable.from([{ lease, data }]));
  }

  /** Completes tasks until `isDone`, which is checked before each. */
  async workUntil(isDone: () => unknown): Promise<void> {
    const deadline = Date.now() + 300_000;
    while (!(await isDone())) {
      if (Date.now() > deadline) throw new Error(`timed out working until ${isDone.toString()}`);
      const leased = await this.#tryLease();
      if (leased) await this.complete(leased);
    }
  }

  async finishRun(name: string): Promise<string> {
    await this.workUntil(async () => (await this.getRun(name))?.endTime);
    return name;
  }

  #listCases() {
    const tests = Array.from({ length: this.testCount }, (_, index) => {
      const target = this.targets[Math.floor(index / 2) % this.targets.length] ?? "";
      const file = `llvm/test/CodeGen/${target}/${index === 4 ? hostileText : `test-${index}`}.ll`;
      return {
        name: `${file}:1`,
        file,
        target,
        suite: "codegen",
        sample: index < 8,
        estimatedMillis: this.estimatedMillis,
      };
    });
    const others = this.targets.flatMap((target) => [
      ...[100, 200, 400, 800].map((size) => ({
        name: `blocks/${target}/${size}`,
        target,
        suite: "scaling",
        family: "blocks",
        size,
      })),
      ...["sqlite", `lua ${hostileText}`].flatMap((program) => [
        {
          name: `${program}/O2/${target}/main.c`,
          target,
          suite: "programs",
          program,
          config: "O2",
        },
        {
          name: `${program}/O2/${target}`,
          target,
          suite: "execution",
          program,
          config: "O2",
          executes: true,
        },
      ]),
    ]);
    return [...tests, ...others.map((entry) => ({ ...entry, file: entry.name }))];
  }

  #createPlan({ submission }: Task): TaskResult {
    const lines = [10, 11, 12, 20].map((line) => ({ line }));
    const value = {
      environment: {
        digest: "scripted",
        counter: Counter.TRANSLATED_INSTRUCTIONS,
        cpu: hostileText,
      },
      toolchain: {
        layoutControlled: true,
        base: { digest: JSON.stringify(submission?.source?.base) },
        head: { digest: JSON.stringify(submission?.source?.head) },
      },
      caseList: { cases: this.#listCases() },
      changes: {
        files: [{ path: `llvm/lib/CodeGen/${hostileText}.cpp`, role: FileRole.CODE, lines }],
      },
    };
    return { result: { case: "plan", value } };
  }

  #measureCase(
    task: Task,
    entry: Case,
    caseIndex: number,
    layouts: number[],
  ): MessageInitShape<typeof CaseResultSchema> {
    const isChanged = this.isChanged(task);
    const slowdown = isChanged ? 1.3 : 1;
    const isProgramChanged = isChanged && entry.suite === "programs";
    if (entry.executes) {
      const [base, head] = [4e9, Math.round(4e9 * slowdown)];
      return {
        caseIndex,
        executedInstructions: {
          base: BigInt(base),
          head: BigInt(head),
          functions: [{ function: hostileText, base, head }],
        },
      };
    }
    const getCost = (row: number) => 1e6 * (entry.size || 10) + 7919 * caseIndex * (row + 1);
    const base = this.passes.map((pass, row) => (pass === addedPass ? 0 : getCost(row)));
    // The improvement is small enough to need repeats under other layouts.
    const factors: Record<string, number> = isChanged
      ? { [slowPass]: slowdown, "Live Interval Analysis": 0.97 }
      : { [addedPass]: 0 };
    const head = this.passes.map((pass, row) => getCost(row) * (factors[pass] ?? 1));
    const samples = layouts.map((layout) => ({
      layout,
      base: base.map(BigInt),
      head: head.map(Math.round).map(BigInt),
      basePeakBytes: 30_000_000n,
      headPeakBytes: 30_000_000n,
    }));
    const diff = {
      kind:
        caseIndex === 4 ? DiffKind.VERIFIER : caseIndex % 3 ? DiffKind.CODEGEN : DiffKind.REORDERED,
      firstPass: slowPass,
      message: caseIndex === 4 ? hostileText : "",
      functions: [
        { function: `f${caseIndex}`, kind: DiffKind.CODEGEN, unitsGained: [hostileText] },
      ],
      text: `@@ -10,3 +10,4 @@\n f${caseIndex}:\n-\tmov\tr0, #1\n+\tmov\tr0, #2\n+\tnop // ${hostileText}\n \tbx\tlr\n`,
    };
    return {
      caseIndex,
      rows: [...this.passes.keys()],
      samples,
      diff:
        isProgramChanged || (isChanged && entry.suite === "codegen" && this.hasDiff(caseIndex))
          ? diff
          : undefined,
      executedLines: Uint8Array.of(layouts.includes(0) ? 0b0111 : 0),
      baseQuality: { functions: 1n, codeBytes: 50_000n },
      headQuality: { functions: 1n, codeBytes: isProgramChanged ? 50_400n : 50_000n },
      hasStatistics: isProgramChanged,
      statistics: isProgramChanged ? [{ name: "regalloc.NumSpills", base: 40n, head: 44n }] : [],
    };
  }

  #createResult(task: Task): TaskResult {
    const { work } = task;
    if (work.case === "measure") {
      const { caseIndexes, layouts } = work.value;
      const results = task.cases.map((entry, index) =>
        this.#measureCase(task, entry, caseIndexes[index] ?? 0, layouts),
      );
      return { result: { case: "batch", value: { rowNames: this.passes, results } } };
    }
    if (work.case !== "confirm") return this.#createPlan(task);
    const baseSeconds = Array.from({ length: work.value.rounds }, (_, round) => 1 + round / 1000);
    return {
      result: {
        case: "timing",
        value: { cases: task.cases.length, baseSeconds, headSeconds: baseSeconds.map(() => 1.3) },
      },
    };
  }
}
