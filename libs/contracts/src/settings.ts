import { z } from 'zod';
import { ledgerSettingsSchema } from './ledger';
import { loopSettingsSchema } from './loops';
import { skillSettingsSchema } from './skills';
import { toolSettingsSchema } from './tools';

export const leverModeSchema = z.enum(['off', 'observe', 'on']);
export type LeverMode = z.infer<typeof leverModeSchema>;

const lever = (what: string): z.ZodDefault<typeof leverModeSchema> => leverModeSchema.default('on').describe(what);

const leverSettingsSchema = z.object({
  all: lever('No lever does more than this: `observe` for a pilot, `off` for none at all.'),
  skills: lever('Tell the agent facts about the repository.'),
  tools: lever('Mask tools that go unused.'),
  loops: lever('Redirect and stop failure loops.'),
  cache: lever("Choose the prompt cache's lifetime."),
  trials: lever('Apply levers that are under trial or were promoted.'),
});

export const presetSchema = z.enum(['default', 'paper']);
export type Preset = z.infer<typeof presetSchema>;

/** Every constant of every lever. One setting is named by its section and key: `levers.skills`. */
export const settingsSchema = z.object({
  preset: presetSchema.default('default').describe('Where the settings that nobody has changed come from.'),
  levers: leverSettingsSchema.prefault({}),
  skills: skillSettingsSchema.prefault({}),
  tools: toolSettingsSchema.prefault({}),
  loops: loopSettingsSchema.prefault({}),
  ledger: ledgerSettingsSchema.prefault({}),
});
export type Settings = z.infer<typeof settingsSchema>;
