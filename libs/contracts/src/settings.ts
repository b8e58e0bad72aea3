import { z } from 'zod';
import { ledgerSettingsSchema } from './ledger';
import { loopSettingsSchema } from './loops';
import { skillSettingsSchema } from './skills';
import { toolSettingsSchema } from './tools';

export const leverModeSchema = z.enum(['off', 'observe', 'on']);
export type LeverMode = z.infer<typeof leverModeSchema>;

const lever = (what: string): z.ZodDefault<typeof leverModeSchema> => leverModeSchema.default('on').describe(what);

/** A lever's own mode is here only once an admin has set it. */
const leverSettingsSchema = z
  .object({
    all: lever('No lever does more than this: `observe` for a pilot, `off` for none at all.'),
    trials: lever('Apply levers that are under trial or were promoted.'),
  })
  .catchall(leverModeSchema.optional());

export const presetSchema = z.enum(['default', 'lean', 'paper']);
export type Preset = z.infer<typeof presetSchema>;

/** Every constant of every lever. One setting is named by its section and key: `tools.halfLife`. */
const coreSettingsSchema = z.object({
  preset: presetSchema.default('default').describe('Where the settings that nobody has changed come from.'),
  levers: leverSettingsSchema.prefault({}),
  skills: skillSettingsSchema.prefault({}),
  tools: toolSettingsSchema.prefault({}),
  loops: loopSettingsSchema.prefault({}),
  ledger: ledgerSettingsSchema.prefault({}),
});
export type Settings = z.infer<typeof coreSettingsSchema>;

/** The settings that cannot differ by repository. */
export const organisationWide = ['ledger.showNames'];

/** Keeps the settings that levers declare for themselves, which are checked when an admin changes them. */
export const settingsSchema = coreSettingsSchema.extend({ ledger: ledgerSettingsSchema.loose().prefault({}) }).loose();
