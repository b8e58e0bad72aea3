import type { ScopeKey } from '@economizer/learning/scope';
import type { ToolChoice, ToolSettings } from '@economizer/contracts/tools';
import { knownAgents, knownTool, toolKey } from './agents/known';
import type { ToolRole } from './agents/profile';
import type { ToolRecord } from './state';

export type Protection =
  ToolRole | 'restored' | 'kept' | 'deferred' | 'proven' | 'missed' | 'unsafe-name' | 'one-actor';

/** All that decides about a tool beside its evidence. */
export interface ProtectionRules {
  settings: ToolSettings;
  restored: readonly ToolChoice[];
}

type Tool = Pick<ToolRecord, 'name'> & Partial<ToolRecord>;

/** A mask ends up in an agent's flags, where `Bash(*)`, `a,b` or `--flag` would mean more than one tool's name. */
export const plainName = /^\w[\w.:-]*$/;

/** A missed tool stays until it has gone uncalled for this many half-lives, since something told a model to call it. */
const missedHalfLives = 4;

/** People type names, so letter case does not count. */
export function sameTool(agent: string, typed: string, name: string): boolean {
  const alike = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  return alike(typed, name) || alike(toolKey(agent, typed), toolKey(agent, name));
}

/** A decision for every agent replaces those for one. */
export function covers(decision: ToolChoice, earlier: ToolChoice): boolean {
  if ((decision.agent ?? earlier.agent) !== earlier.agent) return false;
  const agents = earlier.agent === undefined ? knownAgents : [earlier.agent];
  return agents.some((agent) => sameTool(agent, decision.tool, earlier.tool));
}

export function isRestored(agent: string, name: string, restored: readonly ToolChoice[]): boolean {
  return restored.some((choice) => (choice.agent ?? agent) === agent && sameTool(agent, choice.tool, name));
}

/** Why no evidence and no judge may mask a tool, if that is so. */
export function protectionOf(
  { agent, mode }: ScopeKey,
  tool: Tool,
  { settings, restored }: ProtectionRules,
): Protection | undefined {
  const role = tool.core ? 'core' : knownTool(agent, tool.name).role;
  if (role && role !== 'interactive') return role;
  if (!plainName.test(tool.name)) return 'unsafe-name';
  if (tool.soleActor !== undefined) return 'one-actor';
  if (isRestored(agent, tool.name, restored)) return 'restored';
  if (settings.keep.some((name) => sameTool(agent, name, tool.name))) return 'kept';
  if (role && mode === 'interactive' && settings.keepInteractive) return role;
  if (tool.proven && settings.auditEvery > 0) return 'proven';
  if (tool.missed && settings.evidence !== 'streak' && (tool.idle ?? 0) < missedHalfLives * settings.halfLife)
    return 'missed';
  return tool.deferred && !settings.maskDeferred ? 'deferred' : undefined;
}

/** Leaves out the tools that stay, and any that shares a switch with one of them or keeps its definition small. */
export function maskableOf(agent: string, names: readonly string[], staying: readonly string[]): string[] {
  const held = new Set(staying.map((name) => knownTool(agent, name).group));
  return names.filter((name) => {
    const { group, spares } = knownTool(agent, name);
    return !staying.includes(name) && !(group && held.has(group)) && !(spares && staying.includes(spares.tool));
  });
}
