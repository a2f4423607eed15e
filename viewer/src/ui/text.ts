/** Orders text as people do: user2 comes before user10. */
export const compareText = new Intl.Collator("en", { numeric: true }).compare;

const MOST_FOLDERS = 6;

/** The shortest ending of each path that tells it from the others. */
export function shortPaths(paths: readonly string[]): string[] {
  const endings = paths.map((path) => {
    const parts = path.split(/[/\\]/).slice(-MOST_FOLDERS);
    return parts.map((_, index) => parts.slice(-1 - index).join("/"));
  });
  const uses = new Map<string, number>();
  for (const ending of endings.flat()) uses.set(ending, (uses.get(ending) ?? 0) + 1);
  return paths.map((path, index) => endings[index].find((one) => one !== "" && uses.get(one) === 1) ?? path);
}

/** A 32-bit hash, which may go on from an earlier one. */
export function hashOf(text: string, start = 0x811c9dc5): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}
