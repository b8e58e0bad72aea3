import { hashOf, taskIdOf } from '@economizer/contracts/hash';
import type { Documents } from '../ports';
import { exportedCollection } from './collections';

export interface ConversationName {
  agent: string;
  conversation: string;
}

/** What ties a conversation's telemetry to its tasks. It holds only times and hashes, so erasure leaves it. */
export interface Exported {
  /** When its prompts were given. */
  prompts: number[];
  /** A hash of each task's repository, actor and prompt time. Its place here is the task's prompt number. */
  tasks: string[];
  /** The tasks that adapters traced or imports brought, by id, with when each ended. */
  traces: Record<string, number>;
  /** Whether `traces` also has those that closed before the first export. */
  hasEarlierTraces?: true;
}

/** Stands for the fact that there is some telemetry. */
const anyKey = 'any';

const keyOf = ({ agent, conversation }: ConversationName): string => hashOf(agent, conversation);

export function exportedTaskIds({ agent, conversation }: ConversationName, { tasks }: Exported): string[] {
  return tasks.map((_, prompt) => taskIdOf({ agent, conversation, prompt, source: 'telemetry' }));
}

/** The conversations of which telemetry has come. The api and the recorder both write here. */
export class ExportedConversations {
  private hasAny = false;

  constructor(private readonly documents: Documents) {}

  /** False spares an organisation without telemetry a read for each task. */
  async any(): Promise<boolean> {
    return (this.hasAny ||= (await this.documents.get(exportedCollection, anyKey)) !== undefined);
  }

  async noteAny(): Promise<void> {
    if (!(await this.any())) await this.documents.put(exportedCollection, { key: anyKey, revision: 1, value: true });
  }

  async get(name: ConversationName): Promise<Exported | undefined> {
    return (await this.documents.get<Exported>(exportedCollection, keyOf(name)))?.value;
  }

  /** `change` works in place, and may be called again. Nothing is written where it changes nothing. */
  async update(name: ConversationName, change: (exported: Exported) => void): Promise<Exported> {
    let next: Exported = { prompts: [], tasks: [], traces: {} };
    const empty = JSON.stringify(next);
    await this.documents.update<Exported>(exportedCollection, keyOf(name), (stored) => {
      const before = stored ? JSON.stringify(stored) : empty;
      change((next = JSON.parse(before) as Exported));
      return JSON.stringify(next) === before ? undefined : next;
    });
    return next;
  }
}
