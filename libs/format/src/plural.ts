import { count } from './figures';

/** `1 task`, `1,200 tasks`. */
export function plural(amount: number, one: string, many = `${one}s`): string {
  return `${count(amount)} ${amount === 1 ? one : many}`;
}
