export type CountTokens = (text: string) => number;

/** The paper's tokenizer, cl100k. It is loaded on demand, since that takes longer than minifying a file. */
export async function tokenCounter(): Promise<CountTokens> {
  const { countTokens } = await import('gpt-tokenizer/encoding/cl100k_base');
  const options = { disallowedSpecial: new Set<string>() };
  // The tokenizer is quadratic in a run of letters, spaces or punctuation, so a very long run is counted in pieces.
  const longRun = /(?<![^\s\p{L}\p{N}])[^\s\p{L}\p{N}]{2000,}|(?<!\p{L})\p{L}{2000,}|(?<!\s)\s{2000,}/gu;
  return (text) => {
    let [count, from] = [0, 0];
    for (const { index, 0: run } of text.length > 2000 ? text.matchAll(longRun) : [])
      for (let cut = index + 1000; cut < index + run.length; from = cut, cut += 1000)
        count += countTokens(text.slice(from, cut), options);
    return count + countTokens(text.slice(from), options);
  };
}

/**
 * For counting several views of one file, which share most of their lines. No token spans the start of a line that has
 * text on it, so the counts of lines add up to that of the whole.
 */
export function cachedByLine(count: CountTokens): CountTokens {
  const counts = new Map<string, number>();
  return (text) => {
    let total = 0;
    for (const line of text.match(/[^\n]*\n(?:\s*[\r\n])?|[^\n]+/g) ?? []) {
      let known = counts.get(line);
      if (known === undefined) counts.set(line, (known = count(line)));
      total += known;
    }
    return total;
  };
}
