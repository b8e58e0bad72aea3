import type { CatalogTool } from '@economizer/contracts/trace';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { opencode } from './opencode';
import { otherAgent } from './other';
import { pi } from './pi';
import type { KnownTool, Profile } from './profile';

const profiles = new Map<string, Profile>([
  ['claude-code', claudeCode],
  ['codex', codex],
  ['copilot', copilot],
  ['gemini', gemini],
  ['opencode', opencode],
  ['pi', pi],
  ['mini-swe-agent', otherAgent],
]);

export const knownAgents = [...profiles.keys()];

const profileOf = (agent: string): Profile => profiles.get(agent) ?? otherAgent;

/** Its core tools are listed, and need not be told from their names or calls. */
export function hasProfile(agent: string): boolean {
  return profileOf(agent) !== otherAgent;
}

/** The agent comes with nothing that could be masked. */
export function hasOnlyCoreTools(agent: string): boolean {
  return profiles.has(agent) && defaultCatalog(agent).every(({ name }) => knownTool(agent, name).role === 'core');
}

/** Equal for all spellings of one tool. */
export function toolKey(agent: string, name: string): string {
  return profileOf(agent).canonical?.(name) ?? name;
}

export function knownTool(agent: string, name: string): KnownTool {
  const profile = profileOf(agent);
  return profile.tools.get(toolKey(agent, name)) ?? { role: profile.roleOfOther?.(name) };
}

export function isBuiltIn(agent: string, name: string): boolean {
  return profileOf(agent).tools.has(toolKey(agent, name));
}

const defaultCatalogs = new Map(
  [...profiles].map(([agent, { tools }]) => [
    agent,
    [...tools].flatMap(([name, { tokens, deferred }]) => (tokens === undefined ? [] : { name, tokens, deferred })),
  ]),
);

/** What the agent offers by default. It stands in where an agent never tells what it offered. */
export function defaultCatalog(agent: string): Readonly<CatalogTool>[] {
  return defaultCatalogs.get(agent)?.slice() ?? [];
}

/** A catalog of names alone says nothing of size or deferral, so those are taken from the defaults. */
export function completed(agent: string, tool: CatalogTool): CatalogTool & { deferred: boolean } {
  const known = knownTool(agent, tool.name);
  const deferred = tool.deferred ?? (tool.tokens === undefined && (known.deferred ?? false));
  return { name: tool.name, tokens: tool.tokens ?? known.tokens, deferred };
}
