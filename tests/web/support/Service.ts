// A real coordinator on a private PostgreSQL server, all on loopback.
import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { DescService } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";

const program =
  process.env.REGBENCH ?? path.join(import.meta.dirname, "../../../build/bin/regbench");
const postgresDirectory = fs.globSync("/usr/lib/postgresql/*/bin").sort().at(-1) ?? "";

/** The first truthy result of `getValue`. */
export async function waitUntil<T>(
  getValue: () => T | Promise<T>,
  timeoutSeconds = 60,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + 1000 * timeoutSeconds;
  for (;;) {
    const value = await getValue();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${getValue.toString()}`);
    await sleep(100);
  }
}

async function stopProcess(child: ChildProcess | undefined, signal: NodeJS.Signals): Promise<void> {
  if (child?.kill(signal)) await once(child, "exit");
}

export class Service {
  readonly directory = fs.mkdtempSync(path.join(tmpdir(), "regbench-web-"));
  /** Added to the environment of each regbench process. */
  readonly environment: Record<string, string> = { no_proxy: "*" };
  webUrl = "";
  address = "";
  log = "";
  /** Set by enableTls. */
  certificate: string | undefined;
  adminToken = "";

  readonly #dataDirectory = path.join(this.directory, "postgres");
  readonly #databaseUrl = `host=${this.#dataDirectory} user=regbench dbname=postgres`;
  /** PostgreSQL refuses to run as root. */
  readonly #postgresUser =
    process.getuid?.() === 0 ? { uid: getPostgresId("-u"), gid: getPostgresId("-g") } : undefined;
  #tlsFlags: string[] = [];
  #database: ChildProcess | undefined;
  #coordinator: ChildProcess | undefined;
  #session: Http2SessionManager | undefined;

  static async create(): Promise<Service> {
    const service = new Service();
    service.#createDatabase();
    // A failure in a test file's set-up ends the process without calling stop.
    process.on("uncaughtExceptionMonitor", () => {
      service.#coordinator?.kill();
      service.#database?.kill("SIGINT");
    });
    await service.startDatabase();
    return service;
  }

  #createDatabase(): void {
    fs.chmodSync(this.directory, 0o755);
    fs.mkdirSync(this.#dataDirectory);
    if (this.#postgresUser)
      fs.chownSync(this.#dataDirectory, this.#postgresUser.uid, this.#postgresUser.gid);
    const flags = [this.#dataDirectory, "-Uregbench", "-N", "-Atrust", "-EUTF8", "--locale=C"];
    execFileSync(`${postgresDirectory}/initdb`, flags, { cwd: "/", ...this.#postgresUser });
  }

  async startDatabase(): Promise<void> {
    const flags = ["-D", this.#dataDirectory, "-k", this.#dataDirectory, "-h", "", "-F"];
    this.#database = spawn(`${postgresDirectory}/postgres`, flags, {
      cwd: "/",
      stdio: "ignore",
      ...this.#postgresUser,
    });
    await waitUntil(() => spawnSync("pg_isready", ["-qd", this.#databaseUrl]).status === 0);
  }

  readonly stopDatabase = () => stopProcess(this.#database, "SIGINT");

  runSql(statements: string): string {
    return execFileSync("psql", ["-XAtq", "-vON_ERROR_STOP=1", "-d", this.#databaseUrl], {
      input: statements,
      encoding: "utf8",
    }).trim();
  }

  #getEnvironment = () => ({
    ...process.env,
    REGBENCH_DATABASE: this.#databaseUrl,
    ...this.environment,
  });

  runRegbench(...words: string[]): string {
    return execFileSync(program, words, {
      env: this.#getEnvironment(),
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  writeFile(name: string, content: string): string {
    const file = path.join(this.directory, name);
    fs.writeFileSync(file, content);
    return file;
  }

  /** Makes coordinators that start later require tokens. */
  enableTls(): void {
    const [key, certificate] = [
      this.writeFile("key.pem", ""),
      this.writeFile("certificate.pem", ""),
    ];
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], {
      stdio: "pipe",
    });
    this.certificate = fs.readFileSync(certificate, "utf8");
    this.#tlsFlags = ["--tls-key", key, "--tls-certificate", certificate];
    this.adminToken = this.runRegbench("token", "create", "admin", "--role=admin");
  }

  /** Replaces any running coordinator. */
  async startCoordinator(...flags: string[]): Promise<void> {
    await this.#stopCoordinator();
    const addresses = [
      "--listen=127.0.0.1:0",
      "--web=127.0.0.1:0",
      "--metrics",
      "",
      "--state",
      this.directory,
    ];
    const child = spawn(program, ["coordinator", ...addresses, ...this.#tlsFlags, ...flags], {
      env: this.#getEnvironment(),
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.#coordinator = child;
    this.log = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (this.log += text));
    this.address = await waitUntil(() => {
      if (child.exitCode !== null && this.log) throw new Error(this.log);
      return /listening on (\S+)\n/.exec(this.log)?.[1];
    });
    this.webUrl = /pages at (\S+)/.exec(this.log)?.[1] ?? "";
    this.#session = new Http2SessionManager(
      `${this.certificate ? "https" : "http"}://${this.address}`,
      {},
      { ca: this.certificate },
    );
  }

  /** A gRPC client with the administrator's token. */
  createClient<T extends DescService>(type: T) {
    const transport = createGrpcTransport({
      baseUrl: this.#session?.authority ?? "",
      sessionManager: this.#session,
      interceptors: [
        (next) => (request) => {
          request.header.set("authorization", `Bearer ${this.adminToken}`);
          return next(request);
        },
      ],
    });
    return createClient(type, transport);
  }

  async #stopCoordinator(): Promise<void> {
    this.#session?.abort();
    await stopProcess(this.#coordinator, "SIGTERM");
  }

  async stop(): Promise<void> {
    await this.#stopCoordinator();
    await this.stopDatabase();
    fs.rmSync(this.directory, { recursive: true });
  }
}

function getPostgresId(flag: string): number {
  return Number(execFileSync("id", [flag, "postgres"]));
}
