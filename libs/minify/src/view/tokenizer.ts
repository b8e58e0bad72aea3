export type CountTokens = (text: string) => number;

/** The paper's tokenizer, cl100k. It is loaded on demand, since that takes longer than minifying a file. */
export async function tokenCounter(): Promise<CountTokens> {
  const { countTokens } = await import('gpt-tokenizer/encoding/cl100k_base');
  const options = { disallowedSpecial: new Set<string>() };
  // Merging is quadratic within one run of letters, spaces or marks, so a very long run is counted in pieces.
  const longRun = /(?<![^\s\p{L}\p{N}])[^\s\p{L}\p{N}]{2000,}|(?<!\p{L})\p{L}{2000,}|(?<!\s)\s{2000,}/gu;
  return (text) => {
    let [count, from] = [0, 0];
    for (const { index, 0: run } of text.length > 2000 ? text.matchAll(longRun) : [])
      for (let cut = index + 1000; cut < index + run.length; from = cut, cut += 1000)
        count += countTokens(text.slice(from, cut), options);
    return count + countTokens(text.slice(from), options);
  };
}
