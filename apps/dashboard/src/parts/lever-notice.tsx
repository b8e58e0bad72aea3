import type { ReactNode } from 'react';
import type { LeverMode } from '@economizer/contracts/settings';
import { Banner } from './card';

/** Says so where what a page shows does not reach agents. `notice` is the server's message about a pause or a rollback. */
export function LeverNotice({ mode, notice }: { mode: LeverMode; notice?: string }): ReactNode {
  if (mode === 'on') return notice && <Banner tone="warn">{notice}</Banner>;
  return (
    <Banner tone="warn">
      This lever {mode === 'off' ? 'is off' : 'only observes'}, so nothing here reaches agents.{' '}
      {notice ?? 'See Settings.'}
    </Banner>
  );
}
