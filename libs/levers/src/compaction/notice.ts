import { compactionNotice } from '../compaction-texts';

/** Where the context has reached the served size. */
export const atSizeNotice = (contextTokens: number): string =>
  compactionNotice('compaction', contextTokens, 'to lower its cost');
