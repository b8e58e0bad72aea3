import type { Grant } from '@economizer/contracts/access';
import type { Receipt } from '@economizer/contracts/trace';
import type { Platform } from '@economizer/platform/ports';

export type PlatformUnderTest = () => Platform;

/** Text that means something to MongoDB, NATS, Redis, a regular expression or a JavaScript object. */
export const awkwardNames = [
  '$ne',
  '$where',
  'a.b',
  'a.*',
  '.*',
  '>',
  'a b',
  'a/../b',
  'a:b',
  '__proto__',
  '42',
  'é🙂',
];

export const awkwardValue = JSON.parse(
  '{"$gt":"","a.b":{"$set":1},"__proto__":{"x":1},"constructor":null,"nul\\u0000":"half \\ud83d","big":1e300}',
);

export const grant: Grant = { actor: 'ci', roles: ['adapter'], repos: ['github.com/équipe/*'], trusted: true };

export const stored = (head: number): Receipt => ({ status: 'stored', closed: 0, corrected: 0, head });

export const event = (seq: number, more = {}) => ({ seq, at: 1_000 + seq, event: { type: 'note', seq }, ...more });

export const range = (length: number) => Array.from({ length }, (_, index) => index + 1);

export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
