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

/** A setting's value. The levers' own are stored only once they are changed, so their defaults are looked up here. */
export function settingOf(settings: Settings, name: string): unknown {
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

/** The overrides that bear on a repository, the one that wins last. */
export function overridesFor(overrides: readonly Override[], repo: string, mode?: Mode): Override[] {
  return overrides
    .filter((each) => matchesPattern(each.repos, repo) && (each.mode ?? mode) === mode)
    .sort((a, b) => narrowness(a) - narrowness(b));
}

/** The narrowest override of a setting wins, except that a lever that is `off` stays off in all that the pattern matches. */
export function applyOverrides(ordered: readonly Override[]): Settings {
  const values = new Map<string, unknown>();
  for (const { name, value } of ordered) {
    const wider = values.get(name);
    if (name === 'levers.all') values.set(name, lesserMode(value as LeverMode, (wider ?? 'on') as LeverMode));
    else if (!name.startsWith('levers.') || wider !== 'off') values.set(name, value);
  }
  const settings: Record<string, unknown> = { ...presetSettings((values.get('preset') ?? 'default') as Preset) };
  for (const [name, value] of values) {
    const [section = '', key] = name.split('.');
    if (key && settingSchemas.has(name)) settings[section] = { ...(settings[section] as object), [key]: value };
  }
  return settings as Settings;
}
