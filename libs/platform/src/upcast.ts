import { LRUCache } from 'lru-cache';
import { withBothCacheFields, withValues } from '@economizer/contracts/cache-fields';
import type { Digest } from '@economizer/contracts/digest';
import type { Recorded, StreamEvent } from '@economizer/contracts/events';
import type { OrganisationEvent } from '@economizer/contracts/organisation';
import { type Settings, settingsSchema } from '@economizer/contracts/settings';

type AnyEvent = StreamEvent | OrganisationEvent;

type Upcasters = {
  [Event in AnyEvent as Event['type']]?: (event: Event, recorded: Recorded<unknown>) => Event;
};

/**
 * Stored events are never rewritten. When an event's type gains a required field or changes shape, add the conversion
 * here. An upcaster gets every stored shape of its event, today's included, and must leave today's as it is.
 */
const upcasters: Upcasters = {
  'task-closed': (event) => ({ ...event, digest: upcastDigest(event.digest) }),
  'task-corrected': (event) => ({ ...event, digest: upcastDigest(event.digest), before: upcastDigest(event.before) }),
  'settings-adopted': (event) => ({ ...event, settings: upcastSettings(event.settings) }),
  'policy-frozen': (event) => ({ ...event, policy: withValues(event.policy) }),
  // Release 0.1.0 stored no issuers.
  'token-issued': (event, { actor }) => ({ ...event, token: { issuers: actor ? [{ actor }] : [], ...event.token } }),
};

/** Gives a stored event today's shape. The event store reads every event through here. */
export function upcast<Event>(recorded: Recorded<unknown>): Recorded<Event> {
  const event = recorded.event as AnyEvent | null;
  const upcaster = event && (upcasters[event.type] as ((event: AnyEvent, recorded: unknown) => unknown) | undefined);
  return (upcaster ? { ...recorded, event: upcaster(event, recorded) } : recorded) as Recorded<Event>;
}

/** Every learner's state holds settings, and most hold the same. */
const settingsByJson = new LRUCache<string, Settings>({
  max: 100,
  memoMethod: (json) => withDefaults(JSON.parse(json) as Record<PropertyKey, unknown>),
});

export const upcastSettings = (stored: object): Settings => settingsByJson.memo(JSON.stringify(stored));

/** A setting that is missing, or whose stored value is no longer allowed, gets its default. */
function withDefaults(settings: Record<PropertyKey, unknown>): Settings {
  const parsed = settingsSchema.safeParse(settings);
  if (parsed.success) return parsed.data;
  for (const { path } of parsed.error.issues) {
    const [section = '', key] = path;
    if (key === undefined) Reflect.deleteProperty(settings, section);
    else Reflect.deleteProperty(settings[section] as object, key);
  }
  return settingsSchema.parse(settings);
}

function upcastDigest<Fields extends Partial<Digest> | undefined>(digest: Fields): Fields {
  const assignment = digest?.assignment;
  if (!assignment) return digest;
  return { ...digest, assignment: { ...assignment, applied: withBothCacheFields(assignment.applied) } };
}
