import type { Actor, Digest } from '@economizer/contracts/digest';
import type { ToolSettings } from '@economizer/contracts/tools';
import type { CatalogTool } from '@economizer/contracts/trace';
import { completed, defaultCatalog, isBuiltIn, hasProfile, toolKey } from './agents/known';
import { type CountedConversation, maxToolsPerScope, newRecord, type Scope, type ToolRecord } from './state';

/** The `soleActor` of a tool that only pull requests' jobs have reported. No actor can have this name. */
const nobody = '*';

/** What is left of a conversation's weight after this many more offers of the tool. */
export function fading(offers: number, { halfLife }: ToolSettings): number {
  return 0.5 ** (offers / halfLife);
}

/** Adds what a task shows, as far as earlier tasks of its conversation have not. Only the first counts the catalog. */
export function countTask(
  scope: Scope,
  { used, audit }: CountedConversation,
  isFirst: boolean,
  task: Digest,
  settings: ToolSettings,
): void {
  const records = new ToolIndex(scope);
  const offered = isFirst ? countOffers(records, task, settings) : undefined;

  for (const { tool: name } of task.calls) {
    const key = records.keyOf(name);
    const worked = (): boolean => task.steps.some((step) => step.tool === name && step.status === 'ok');
    // An unknown name that never worked is the model's invention.
    const tool = records.has(name) || worked() ? records.report(name, task.actor) : undefined;
    const wasMasked = task.assignment?.applied.maskedTools.some((each) => records.keyOf(each) === key);
    if (tool && wasMasked && !worked()) tool.missed = true;
    if (!tool || used.includes(key)) continue;
    used.push(key);
    // A call proves an offer, whatever the catalog said.
    if (tool.offered === tool.used || offered?.has(tool) === false) offer(tool, settings);
    tool.used += 1;
    tool.uses = Math.min(tool.weight, tool.uses + 1);
    tool.idle = tool.absent = 0;
    if (audit) tool.proven = true;
  }

  if (!hasProfile(scope.agent)) {
    for (const { tool, kind } of task.steps) {
      const record = kind === 'shell' || kind === 'read' || kind === 'edit' ? records.get(tool) : undefined;
      if (record) record.core = true;
    }
  }
  scope.tools = scope.tools.filter((tool) => tool.absent < settings.forgetAfter || tool.proven);
}

function countOffers(records: ToolIndex, task: Digest, settings: ToolSettings): Set<ToolRecord> {
  const masked = task.assignment && new Set(task.assignment.applied.maskedTools.map((name) => records.keyOf(name)));
  const offered = new Set<ToolRecord>();
  const catalog =
    task.catalog ?? presumedCatalog(records.scope, task).filter(({ name }) => !masked?.has(records.keyOf(name)));

  for (const listed of catalog) {
    const tool = task.catalog ? records.report(listed.name, task.actor) : records.add(listed.name);
    if (!tool || offered.has(tool)) continue;
    const { name, tokens, deferred } = completed(task.agent, listed);
    // A presumed catalog must not overwrite what a recorded one told.
    if (task.catalog ?? tool.offered === 0) {
      Object.assign(tool, { name, deferred, tokens: listed.tokens ?? tool.tokens ?? tokens });
    }
    offer(tool, settings);
    offered.add(tool);
  }

  // The relevance judge may mask a default tool before any catalog has shown it.
  for (const { name, deferred } of masked?.size ? defaultCatalog(task.agent) : []) {
    if (masked?.has(name)) records.add(name, deferred);
  }
  for (const tool of records.scope.tools) {
    const withheld = masked?.has(records.keyOf(tool.name)) ?? tool.masked;
    if (offered.has(tool) || withheld) tool.idle += 1;
    if (task.catalog && !withheld) tool.absent = offered.has(tool) ? 0 : tool.absent + 1;
  }
  return offered;
}

/**
 * For a task with no catalog. Whatever was called here before is taken to be there still. A live task also had the
 * agent's default tools; of imported history, from any version and with any flags, that cannot be said.
 */
function presumedCatalog(scope: Scope, task: Digest): CatalogTool[] {
  const seen = scope.tools.filter(({ used }) => used > 0);
  return task.source === 'live' ? [...seen, ...defaultCatalog(task.agent)] : seen;
}

function offer(tool: ToolRecord, settings: ToolSettings): void {
  const left = fading(1, settings);
  tool.offered += 1;
  tool.weight = tool.weight * left + 1;
  tool.uses *= left;
}

/** A scope's tools, found under any spelling. */
export class ToolIndex {
  private readonly byKey: Map<string, ToolRecord>;

  constructor(readonly scope: Scope) {
    this.byKey = new Map(scope.tools.map((tool) => [this.keyOf(tool.name), tool]));
  }

  keyOf(name: string): string {
    return toolKey(this.scope.agent, name);
  }

  has(name: string): boolean {
    return this.byKey.has(this.keyOf(name));
  }

  get(name: string): ToolRecord | undefined {
    return this.byKey.get(this.keyOf(name));
  }

  /** The tool's record, made if need be. Undefined where the scope is full. */
  add(name: string, deferred?: boolean): ToolRecord | undefined {
    if (!this.has(name) && this.byKey.size < maxToolsPerScope) {
      const tool = newRecord(name, deferred);
      this.scope.tools.push(tool);
      this.byKey.set(this.keyOf(name), tool);
    }
    return this.get(name);
  }

  /** Adds a tool that a trace names. A name reaches everyone's policy, so one untrusted actor's report is not enough. */
  report(name: string, actor: Actor): ToolRecord | undefined {
    const isNew = !this.has(name) && !isBuiltIn(this.scope.agent, name);
    const tool = this.add(name);
    if (!tool) return undefined;
    if (isNew) tool.soleActor = nobody;
    if (actor.unreviewed) return tool;
    if (tool.soleActor === nobody) tool.soleActor = actor.id;
    if (actor.trusted || tool.soleActor !== actor.id) delete tool.soleActor;
    return tool;
  }
}
