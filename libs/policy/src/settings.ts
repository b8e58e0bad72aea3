import { z } from 'zod';
import { paperLedgerSettings } from '@economizer/contracts/ledger';
import { paperLoopSettings } from '@economizer/contracts/loops';
import type { Mode } from '@economizer/contracts/names';
import type { Override } from '@economizer/contracts/organisation';
import { matchesPattern } from '@economizer/contracts/repository';
import {
  type LeverMode,
  leverModeSchema,
  type Preset,
  type Settings,
  settingsSchema,
} from '@economizer/contracts/settings';
import { paperSkillSettings } from '@economizer/contracts/skills';
import { paperToolSettings } from '@economizer/contracts/tools';
import { allLevers } from '@economizer/levers/catalog';
import { acceptsValue, describeAccepted, learned, presetMode } from '@economizer/levers/lever';
import { levers } from '@economizer/levers/registry';
import { storedSetting } from '@economizer/levers/setting';

const presets: Record<Preset, Settings> = {
  default: settingsSchema.parse({}),
  lean: settingsSchema.parse({ preset: 'lean' }),
  paper: settingsSchema.parse({
    preset: 'paper',
    levers: { trials: 'off' },
    skills: paperSkillSettings,
    tools: paperToolSettings,
    loops: paperLoopSettings,
    ledger: paperLedgerSettings,
  }),
};

export function presetSettings(preset: Preset): Settings {
  return presets[preset];
}

const { preset, ...sections } = settingsSchema.shape;

const leverSettings = levers.flatMap((lever): [string, z.ZodType][] => [
  [
    `${lever.name}.value`,
    z
      .string()
      .refine((value) => acceptsValue(lever, value), `must be ${describeAccepted(lever)}`)
      .default(lever.defaultValue ?? learned)
      .describe(`What \`levers.${lever.name}\` serves: ${describeAccepted(lever)}.`),
  ],
  ...(lever.settings ?? []).map(({ name, description, min, max, isInteger, default: usual }): [string, z.ZodType] => [
    name,
    (isInteger ? z.int() : z.number()).min(min).max(max).default(usual).describe(description),
  ]),
]);

/** Each setting's schema, by its name. */
export const settingSchemas: ReadonlyMap<string, z.ZodType> = new Map([
  ['preset', preset],
  ...allLevers.map(({ name, summary }) => [`levers.${name}`, leverModeSchema.describe(summary)] as const),
  ...Object.entries(sections).flatMap(([section, schema]) =>
    Object.entries<z.ZodType>(schema.unwrap().shape).map(([key, each]) => [`${section}.${key}`, each] as const),
  ),
  ...leverSettings,
]);

/** Composing a policy reads some thirty settings. Settings are never changed in place. */
const valuesByName = new WeakMap<Settings, Map<string, unknown>>();

export function settingOf(settings: Settings, name: string): unknown {
  const known = valuesByName.get(settings) ?? new Map<string, unknown>();
  if (!known.has(name)) valuesByName.set(settings, known.set(name, storedOrDefault(settings, name)));
  return known.get(name);
}

/** The levers' own settings are stored only once they are changed, so their defaults are looked up here. */
function storedOrDefault(settings: Settings, name: string): unknown {
  const stored = storedSetting(settings, name);
  if (stored !== undefined) return stored;
  const lever = allLevers.find((each) => name === `levers.${each.name}`);
  return lever ? presetMode(lever, settings.preset) : settingSchemas.get(name)?.parse(undefined);
}

const leverOrder: readonly LeverMode[] = ['off', 'observe', 'on'];

export function lesserMode(one: LeverMode, other: LeverMode): LeverMode {
  return leverOrder.indexOf(one) < leverOrder.indexOf(other) ? one : other;
}

/** A pattern with more literal characters is narrower, and so is one that names a mode. */
function narrowness({ repos, mode }: Override): number {
  return repos.replaceAll('*', '').length * 4 + (repos.includes('*') ? 0 : 2) + (mode ? 1 : 0);
}

/** By list: its overrides by their repository, and under `*` all that have a pattern. A list is never changed in place. */
const indexes = new WeakMap<readonly Override[], Map<string, Override[]>>();

function indexOf(overrides: readonly Override[]): Map<string, Override[]> {
  let index = indexes.get(overrides);
  if (index) return index;
  indexes.set(overrides, (index = new Map<string, Override[]>()));
  for (const override of overrides) {
    const key = override.repos.includes('*') ? '*' : override.repos;
    if (!index.get(key)?.push(override)) index.set(key, [override]);
  }
  return index;
}

/** The overrides that bear on a repository, the one that wins last. */
export function overridesFor(overrides: readonly Override[], repo: string, mode?: Mode): Override[] {
  const index = indexOf(overrides);
  return [...new Set(['*', repo])]
    .flatMap((key) => index.get(key) ?? [])
    .filter((each) => matchesPattern(each.repos, repo) && (each.mode ?? mode) === mode)
    .sort((a, b) => narrowness(a) - narrowness(b));
}

/** Of two overrides of one setting the narrower wins, except that it cannot undo an `off`, or raise `levers.all`. */
function outranks({ name, value }: Override, wider: Override): boolean {
  if (name === 'levers.all') return lesserMode(value as LeverMode, wider.value as LeverMode) === value;
  return !name.startsWith('levers.') || wider.value !== 'off';
}

/** By setting: the override that is in force. */
export function winningOverrides(ordered: readonly Override[]): Map<string, Override> {
  const winners = new Map<string, Override>();
  for (const override of ordered) {
    const wider = winners.get(override.name);
    if (!wider || outranks(override, wider)) winners.set(override.name, override);
  }
  return winners;
}

export function applyOverrides(ordered: readonly Override[]): Settings {
  const winners = winningOverrides(ordered);
  const settings: Record<string, unknown> = {
    ...presetSettings((winners.get('preset')?.value ?? 'default') as Preset),
  };
  for (const [name, { value }] of winners) {
    const [section = '', key] = name.split('.');
    if (key && settingSchemas.has(name)) settings[section] = { ...(settings[section] as object), [key]: value };
  }
  return settings as Settings;
}
