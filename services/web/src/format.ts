// Numbers, times and commands as text.

export type Unit = "instructions" | "nanoseconds" | "seconds" | "bytes";

const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const integer = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const formatDigits = (value: number) => threeDigits.format(value + 0).replace("-", "−");

/** A 64-bit integer is a string in JSON. */
export const formatInteger = (value: number | string) =>
  integer.format(Number(value)).replace("-", "−");

export const formatCount = (count: number | string, noun: string) =>
  `${formatInteger(count)} ${noun}${Number(count) === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;

const scales: Record<Unit, { factor: number; suffixes: string[] }> = {
  instructions: { factor: 1000, suffixes: ["", " k", " M", " G", " T"] },
  nanoseconds: { factor: 1000, suffixes: [" ns", " µs", " ms", " s"] },
  seconds: { factor: 1, suffixes: [" s"] },
  bytes: { factor: 1024, suffixes: [" bytes", " KiB", " MiB", " GiB", " TiB"] },
};

export function formatCost(value: number, unit: Unit): string {
  const { factor, suffixes } = scales[unit];
  let index = 0;
  for (; index < suffixes.length - 1 && Math.abs(value) >= factor - 0.5; ++index) value /= factor;
  return formatDigits(value) + (suffixes[index] ?? "");
}

export const formatDifference = (value: number, unit: Unit) =>
  (value > 0 ? "+" : "") + formatCost(value, unit);

/** A value that is not zero never prints as zero. */
export function formatPercent(value: number): string {
  if (!Number.isFinite(value)) return "?%";
  const magnitude = Math.abs(value);
  return `${formatDigits(magnitude < 1 ? Number(value.toPrecision(magnitude < 0.001 ? 1 : 2)) : value)}%`;
}

export const formatSignedPercent = (value: number) => (value > 0 ? "+" : "") + formatPercent(value);

/** `duration` is a google.protobuf.Duration, such as "90s". */
export function formatDuration(duration = "0s"): string {
  const seconds = Number.parseFloat(duration);
  if (seconds < 90) return `${formatInteger(seconds)} s`;
  return seconds < 5400
    ? `${formatInteger(seconds / 60)} min`
    : `${formatDigits(seconds / 3600)} h`;
}

export const formatTime = (timestamp?: string) =>
  timestamp ? dateTime.format(new Date(timestamp)) : "";

/** "3–5, 9" for the ascending lines 3, 4, 5 and 9. */
export function formatLineRanges(lines: number[]): string {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
}

const quoteArgument = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** `locationFlags` is already quoted for a shell. */
export const formatCommand = (words: string[], locationFlags: string) =>
  ["regbench", ...words.map(quoteArgument), locationFlags].join(" ").trim();

export const getRunNumber = (runName: string) => runName.replace(/^runs\//, "");

/** The commit's page on the host of an http, https or ssh remote. */
export function getCommitUrl(repository: string, commit: string): string | undefined {
  const sshMatch = /^(?:ssh:\/\/(?:[^@/]+@)?([^:/]+)(?::\d+)?\/|[^@/:]+@([^:/]+):)(.+)$/.exec(
    repository,
  );
  const url = sshMatch
    ? `https://${sshMatch[1] ?? sshMatch[2] ?? ""}/${sshMatch[3] ?? ""}`
    : repository;
  return /^https?:\/\//.test(url)
    ? `${url.replace(/(\.git)?\/*$/, "")}/commit/${commit}`
    : undefined;
}
