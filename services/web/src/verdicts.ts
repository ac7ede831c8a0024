// How verdicts and comparisons are named, coloured and ordered.
import { formatSignedPercent } from "./format.ts";
import type { Comparison, Tone, Verdict } from "./types.ts";

/** A lower rank is listed first. */
export const verdicts: Record<Verdict, { label: string; tone: Tone; rank: number }> = {
  VERDICT_SLOWER: { label: "slower", tone: "TONE_BAD", rank: 0 },
  VERDICT_FASTER: { label: "faster", tone: "TONE_GOOD", rank: 1 },
  VERDICT_INCONCLUSIVE: { label: "inconclusive", tone: "TONE_WARNING", rank: 2 },
  VERDICT_UNCHANGED: { label: "unchanged", tone: "TONE_QUIET", rank: 3 },
  VERDICT_UNSPECIFIED: { label: "", tone: "TONE_QUIET", rank: 4 },
};

export const isFlagged = (verdict: Verdict) =>
  verdict === "VERDICT_SLOWER" || verdict === "VERDICT_FASTER";

/** The CSS class that sets --tone. */
export const getToneClass = (tone: Tone) => tone.toLowerCase().replace("_", "-");

export function formatChange({ presence, changePercent }: Comparison): string {
  if (presence === "PRESENCE_ADDED") return "added";
  return presence === "PRESENCE_REMOVED" ? "removed" : formatSignedPercent(changePercent);
}
