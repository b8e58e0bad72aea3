import type { Digest } from '@economizer/contracts/digest';
import type { StreamEvent } from '@economizer/contracts/events';
import type { Audience } from '@economizer/contracts/policy';
import type { Preset } from '@economizer/contracts/settings';
import type { ToolSettings } from '@economizer/contracts/tools';
import type { CallEvent, CatalogTool, TaskHeader, TracePart } from '@economizer/contracts/trace';
import { InMemory } from '@economizer/policy/memory';
import { presetSettings } from '@economizer/policy/settings';
import { toolStats } from '@economizer/tools/learner';
import { serveTools } from '@economizer/tools/serve';
import type { PriorTool } from '@economizer/tools/state';
import { digestOf } from '@economizer/traces/digest/digest';

export const smallCatalog: CatalogTool[] = ['Bash', 'Read', 'Edit', 'Write', 'Agent', 'Workflow'].map((name) => ({
  name,
  tokens: 1000,
}));

export interface ToolUse extends Partial<TaskHeader> {
  /** Null records none. */
  catalog?: CatalogTool[] | null;
  masked?: string[];
  kind?: CallEvent['kind'];
}

let conversations = 0;

/** A task that calls each of these tools once, unless it is masked. */
export function taskCalling(tools: string[], use: ToolUse = {}): TracePart {
  const { catalog = smallCatalog, masked = [], kind = 'other', ...header } = use;
  const applied = { skills: [], injectedTokens: 0, maskedTools: masked };
  const usage = { input: 10, cacheRead: 9000, cacheWrite: 100, cacheWrite1h: 0, output: 50 };
  conversations += 1;
  return {
    task: {
      agent: 'claude-code',
      mode: 'headless',
      source: 'live',
      conversation: `conversation-${conversations}`,
      prompt: 0,
      startedAt: Date.UTC(2026, 5, 1) + conversations * 1000,
      assignment: { arm: 'treatment', probability: 0.9, policyVersion: 'v', trials: [], applied },
      ...header,
    },
    capture: 'live',
    from: 0,
    events: [
      ...(catalog ? [{ type: 'catalog' as const, tools: catalog.filter(({ name }) => !masked.includes(name)) }] : []),
      { type: 'request', model: 'claude-sonnet-4-5', usage },
      ...tools
        .filter((tool) => !masked.includes(tool))
        .map((tool): CallEvent => ({ type: 'call', tool, kind, status: 'ok', outputChars: 0 })),
    ],
    end: { reason: 'completed' },
  };
}

export const digestCalling = (tools: string[], use?: ToolUse): Digest =>
  digestOf(taskCalling(tools, use), { id: 'someone', trusted: true });

/** One repository under the tool lever alone. */
export function toolLever(preset: Preset, changes: Partial<ToolSettings> = {}, prior?: PriorTool[]) {
  const base = presetSettings(preset);
  const settings = { ...base, tools: { ...base.tools, ...changes } };
  const memory = new InMemory([toolStats], settings);
  const add = (event: StreamEvent) => memory.add(event, Date.UTC(2026, 11, 1));
  if (prior) add({ type: 'prior-adopted', learner: 'tool-stats', group: 'headless/claude-code', prior });

  const serve = ({ agent = 'claude-code', mode = 'headless', workload }: Partial<Audience> = {}) =>
    serveTools(memory.section(toolStats), {
      audience: { repo: 'github.com/acme/shop', agent, mode, workload },
      settings,
      prior,
      modelAvailable: true,
    });
  const mask = (audience?: Partial<Audience>) => serve(audience).maskedTools;

  /** Runs tasks that want these tools, each under the mask served before it unless `use` gives one. Gives those masks. */
  const run = (times: number, tools: string[], use: ToolUse = {}): string[][] =>
    Array.from({ length: times }, () => {
      const masked = use.masked ?? mask(use);
      add({ type: 'task-closed', digest: digestCalling(tools, { ...use, masked }) });
      return masked;
    });
  return { memory, settings, add, serve, mask, run };
}
