import { repoSchema } from '@economizer/contracts/names';
import type { CallEvent, CompactionEvent, RequestEvent, TaskHeader } from '@economizer/contracts/trace';
import { kindOf } from '../capture/tools';
import { count, type Fields, name, text, time } from '../fields';
import { withFacts } from '../readers/request';
import { dialects, type Meaning } from './agents';

export type ObservedEvent = RequestEvent | CallEvent | CompactionEvent;

/** All that is taken from one log record. */
export interface Observation {
  task: Omit<TaskHeader, 'prompt'>;
  /** When it was logged. */
  at: number;
  repo?: string;
  /** The person's email address. It only finds their actor. */
  address?: string;
  /** Absent for a prompt. */
  event?: ObservedEvent;
}

/** Undefined for a record that tells nothing of usage or sizes. */
export function observationOf(record: Fields): Observation | undefined {
  for (const dialect of dialects) {
    const meaning = dialect.read(record);
    if (!meaning) continue;
    const conversation = name(record[dialect.conversation]);
    const at = time(record['event.timestamp']);
    if (conversation === undefined || at === undefined) return undefined;
    if (meaning.type === 'request' && !Object.values(meaning.usage).some(Boolean)) return undefined;
    const workload = name(record['economizer.workload']);
    return {
      task: { agent: dialect.agent, conversation, source: 'telemetry', workload, ...dialect.header(record) },
      at,
      repo: repoSchema.safeParse(record['vcs.repository.url.full']).data,
      address: text(record['user.email']),
      event: eventOf(meaning, record, conversation, at),
    };
  }
  return undefined;
}

function eventOf(meaning: Meaning, record: Fields, conversation: string, at: number): ObservedEvent | undefined {
  switch (meaning.type) {
    case 'prompt':
      return undefined;
    case 'request': {
      const { usage, facts } = meaning;
      const model = name(meaning.model) ?? 'unknown';
      const identity = [conversation, at, count(record['event.sequence']), model, usage];
      const sentAt = Math.max(0, at - count(record.duration_ms));
      return withFacts({ type: 'request', model, usage }, { ...facts, at: sentAt, identity });
    }
    case 'call': {
      const { success, outputChars, subagent } = meaning;
      const tool = name(meaning.tool) ?? 'unknown';
      const status = success === false || success === 'false' ? 'failed' : 'ok';
      return { type: 'call', at, subagent, tool, kind: kindOf(tool, {}), status, outputChars: count(outputChars) };
    }
    case 'compaction': {
      const [tokensBefore, tokensAfter] = [meaning.before, meaning.after].map((size) => count(size) || undefined);
      return { type: 'compaction', at, tokensBefore, tokensAfter };
    }
  }
}
