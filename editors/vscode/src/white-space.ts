// By default VS Code's diff ignores the white space at both ends of a line. A review must not hide such a change.

/** Returns the trimmed text of each line that a unified diff changes only in the white space at its ends. */
export function respacedLines(diff: string): Set<string> {
  const lines = diff.split(/\r?\n/);
  const signed = (sign: string) => lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
  const oldForms = new Map<string, Set<string>>();
  for (const line of signed("-")) {
    oldForms.set(line.trim(), (oldForms.get(line.trim()) ?? new Set<string>()).add(line));
  }
  const hadOtherForm = (line: string) => [...(oldForms.get(line.trim()) ?? [])].some((old) => old !== line);
  return new Set(
    signed("+")
      .filter(hadOtherForm)
      .map((line) => line.trim()),
  );
}

/** Draws the white space at the ends of these lines as dots and arrows, which the diff does compare. */
export function markWhiteSpace(text: string, lines: Set<string>): string {
  const draw = (space: string) => space.replaceAll(" ", "·").replaceAll("\t", "→");
  return text.replace(/^.+$/gm, (line) => (lines.has(line.trim()) ? line.replace(/^[ \t]+|[ \t]+$/g, draw) : line));
}
