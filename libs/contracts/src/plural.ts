/** `1 task`, `1,200 tasks`. */
export function plural(amount: number, one: string, many = `${one}s`): string {
  return `${Math.round(amount).toLocaleString('en')} ${amount === 1 ? one : many}`;
}
