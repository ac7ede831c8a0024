// Lays a unified diff out in two columns.

export interface NumberedLine {
  number: number;
  text: string;
}

/** A note, such as a hunk's header, or a line of one side or both. */
export interface DiffRow {
  note?: string;
  isChanged?: boolean;
  base?: NumberedLine;
  head?: NumberedLine;
}

export function parseUnifiedDiff(unified: string): DiffRow[] {
  const rows: DiffRow[] = [];
  let baseNumber = 1;
  let headNumber = 1;
  let isInHunk = false;
  // The first removed line that has no added line beside it.
  let unpairedIndex = 0;
  for (const line of unified.replace(/\n$/, "").split("\n")) {
    if (!isInHunk && /^(---|\+\+\+) /.test(line)) continue;
    const text = line.slice(1);
    if (line.startsWith("-")) {
      rows.push({ isChanged: true, base: { number: baseNumber++, text } });
    } else if (line.startsWith("+")) {
      (rows[unpairedIndex++] ??= { isChanged: true }).head = { number: headNumber++, text };
    } else if (line === "" || line.startsWith(" ")) {
      unpairedIndex = rows.push({
        base: { number: baseNumber++, text },
        head: { number: headNumber++, text },
      });
    } else {
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (hunk) [isInHunk, baseNumber, headNumber] = [true, Number(hunk[1]), Number(hunk[2])];
      unpairedIndex = rows.push({ note: line });
    }
  }
  return rows;
}

/** Splits `text` into the words that it shares with `other` at its start, the rest, and those at its end. */
export function splitChangedWords(text: string, other: string): [string, string, string] {
  const [words, otherWords] = [text.split(/\b/), other.split(/\b/)];
  const maxSharedCount = Math.min(words.length, otherWords.length);
  let prefixCount = 0;
  let suffixCount = 0;
  while (prefixCount < maxSharedCount && words[prefixCount] === otherWords[prefixCount])
    ++prefixCount;
  while (
    prefixCount + suffixCount < maxSharedCount &&
    words.at(-1 - suffixCount) === otherWords.at(-1 - suffixCount)
  )
    ++suffixCount;
  const suffixStart = words.length - suffixCount;
  return [
    words.slice(0, prefixCount).join(""),
    words.slice(prefixCount, suffixStart).join(""),
    words.slice(suffixStart).join(""),
  ];
}
