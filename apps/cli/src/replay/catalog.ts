import { limits } from '@economizer/contracts/limits';
import { nameSchema } from '@economizer/contracts/names';
import type { CatalogTool, TracePart } from '@economizer/contracts/trace';
import type { Catalogs } from '@economizer/replay/repository';
import { defaultCatalog, toolKey } from '@economizer/tools/agents/known';
import { isFields } from '@economizer/traces/fields';
import { codexToolName } from '@economizer/traces/readers/codex-call';
import { charsPerToken } from '@economizer/traces/readers/usage';
import { z } from 'zod';
import { readJsonFile } from './json-file';

const size = z.number().min(0).max(1e7).optional();

const sizeKeys = ['name', 'tokens', 'bytes', 'deferred', 'defer_loading'];
const definitionKeys = ['description', 'function', 'type', 'tools', 'input_schema', 'inputSchema', 'parameters'];

const entrySchema = z.preprocess(
  (entry) => (typeof entry === 'string' ? { name: entry } : entry),
  z
    .looseObject({
      name: nameSchema.optional(),
      type: nameSchema.optional(),
      function: z.looseObject({ name: nameSchema }).optional(),
      tokens: size,
      bytes: size,
      deferred: z.boolean().optional(),
      defer_loading: z.boolean().optional(),
      tools: z.array(z.unknown()).optional(),
    })
    .refine((entry) => entry.name ?? entry.type, { error: 'a tool needs a name' })
    .superRefine((entry, context) => {
      // A provider's definition may have any keys. In a list of sizes, an unknown key is a misspelt one.
      const isDefinition = definitionKeys.some((key) => key in entry);
      const keys = isDefinition ? [] : Object.keys(entry).filter((key) => !sizeKeys.includes(key));
      if (keys.length > 0) context.addIssue({ code: 'unrecognized_keys', keys, input: entry });
    }),
);

const entriesSchema = z.array(entrySchema).max(limits.toolsPerCatalog);

/** Sizes, or definitions as the providers' APIs take them. */
function toolsIn(value: unknown, inNamespace = false): CatalogTool[] {
  const list = isFields(value) ? value.tools : value;
  return entriesSchema.parse(list).flatMap((entry) => {
    const name = entry.function?.name ?? entry.name ?? entry.type ?? '';
    if (entry.tools && !inNamespace) {
      return toolsIn(entry.tools, true).map((tool) => ({ ...tool, name: codexToolName(name, tool.name) }));
    }
    const chars = entry.bytes ?? ((entry.description ?? entry.function) ? JSON.stringify(entry).length : undefined);
    const tokens = entry.tokens ?? (chars && chars / charsPerToken);
    return { name, tokens: tokens && Math.round(tokens), deferred: entry.deferred ?? entry.defer_loading };
  });
}

function parse(file: string): CatalogTool[] | Map<string, CatalogTool[]> {
  const shape = '[{"name": "Workflow", "tokens": 1333}, …], or such a list under each agent\'s name';
  return readJsonFile(file, shape, (value) => {
    if (!isFields(value) || 'tools' in value) return toolsIn(value);
    return new Map(Object.entries(value).map(([agent, tools]) => [agent.toLowerCase(), toolsIn(tools)]));
  });
}

function calledByAgent(tasks: readonly TracePart[]): Map<string, Set<string>> {
  const called = new Map<string, Set<string>>();
  for (const { task, events } of tasks) {
    const tools = called.get(task.agent) ?? new Set();
    called.set(task.agent, tools);
    for (const event of events) if (event.type === 'call') tools.add(toolKey(task.agent, event.tool));
  }
  return called;
}

/** A list that names no agent is taken for those agents that call some tool in it. */
export function readCatalogs(file: string, tasks: readonly TracePart[]): Catalogs {
  const given = file === 'defaults' ? undefined : parse(file);
  const called = calledByAgent(tasks);
  const catalogs = new Map<string, CatalogTool[]>();
  for (const [agent, used] of called) {
    const tools = given instanceof Map ? given.get(agent) : (given ?? defaultCatalog(agent));
    const fits = !Array.isArray(given) || called.size === 1 || given.some(({ name }) => used.has(toolKey(agent, name)));
    if (tools?.length && fits) catalogs.set(agent, tools);
  }
  if (given && catalogs.size === 0) {
    const agents = [...called.keys()].join(', ');
    throw new Error(`The catalog ${file} has no tools for these transcripts' agents. List them under: ${agents}.`);
  }
  return catalogs;
}
