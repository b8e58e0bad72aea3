import type { ReactNode } from 'react';
import type { LeverMode } from '@economizer/contracts/settings';
import { Banner } from './card';

/** Says so where what a page shows does not reach agents. */
export function LeverNotice({ mode }: { mode: LeverMode }): ReactNode {
  if (mode === 'on') return null;
  return (
    <Banner tone="warn">
      This lever {mode === 'off' ? 'is off' : 'only observes'}, so nothing here reaches agents. See Settings.
    </Banner>
  );
}
