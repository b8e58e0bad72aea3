import type { Settings } from '@economizer/contracts/settings';

/** One of a lever's constants. It is plain data, from which the service makes a schema, so that levers need no zod. */
export interface NumberSetting {
  /** `section.key`. */
  name: string;
  description: string;
  default: number;
  min: number;
  max: number;
  isInteger?: boolean;
}

/** Undefined for a lever's setting that nobody has changed. */
export function storedSetting(settings: Settings, name: string): unknown {
  return name
    .split('.')
    .reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], settings);
}

export function numberOf(settings: Settings, setting: NumberSetting): number {
  return (storedSetting(settings, setting.name) as number | undefined) ?? setting.default;
}
