/** `200k` is 200,000. Undefined for any other value. */
export function tokensIn(value: string | undefined): number | undefined {
  return value?.endsWith('k') ? 1_000 * parseInt(value) : undefined;
}
