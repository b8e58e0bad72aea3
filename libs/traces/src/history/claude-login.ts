import { join } from 'node:path';
import { parseJson } from '@economizer/format/json';
import { fields, text } from '../fields';
import { trimmedText } from '../identity/remote';
import type { Recording } from '../readers/recording';

const subscribers = new Map<string, boolean>();

function namesSubscription(stateFile: string): boolean {
  const { billingType } = fields(fields(parseJson(trimmedText(stateFile))).oauthAccount);
  return text(billingType)?.endsWith('_subscription') ?? false;
}

/** Claude Code's state file lies in its own folder where that was moved, and otherwise beside it. */
function isSubscriber(folder: string): boolean {
  const known =
    subscribers.get(folder) ??
    [join(folder, '.claude.json'), join(folder, '..', '.claude.json')].some(namesSubscription);
  subscribers.set(folder, known);
  return known;
}

/**
 * Older transcripts do not say how they were paid for. One counts as a subscription's on two signs together: the history
 * is a subscriber's, and its cache was kept for an hour, which is the default only under a subscription.
 */
export function looksSubscribed(file: string, { agent, tasks }: Recording): boolean {
  const projects = file.lastIndexOf(join('/', 'projects', '/'));
  if (agent !== 'claude-code' || projects < 0 || !isSubscriber(file.slice(0, projects))) return false;
  return tasks.some(({ events }) =>
    events.some((event) => event.type === 'request' && !event.provider && event.usage.cacheWrite1h > 0),
  );
}
