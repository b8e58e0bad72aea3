import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Outcome } from '@economizer/contracts/digest';
import type { InterventionEvent } from '@economizer/contracts/trace';
import { Badge } from '../parts/card';

export const shortId = (id: string): string => id.slice(0, 8);

export function TaskLink({ id }: { id: string }): ReactNode {
  return (
    <Link to={`/tasks/${id}`}>
      <samp>{shortId(id)}</samp>
    </Link>
  );
}

/** An outcome that nobody reported is a guess, and looks like one. */
export function OutcomeBadge({ of: { success, source } }: { of: Outcome }): ReactNode {
  const word = success ? 'succeeded' : 'failed';
  return source === 'reported' ? (
    <Badge tone={success ? 'good' : 'bad'}>{word}</Badge>
  ) : (
    <Badge>{word}, inferred</Badge>
  );
}

const verbs = { redirect: 'redirected', stop: 'stopped', notify: 'notified' };

export function InterventionBadge({
  of: { action, applied },
}: {
  of: Pick<InterventionEvent, 'action' | 'applied'>;
}): ReactNode {
  return applied ? (
    <Badge tone={action === 'stop' ? 'bad' : 'warn'}>{verbs[action]}</Badge>
  ) : (
    <Badge>would {action}</Badge>
  );
}

export const armName = (arm: string | null | undefined, source: string): string =>
  arm === 'treatment' ? 'policy' : (arm ?? (source === 'import' ? 'imported' : 'none'));
