import type { Settings } from '@economizer/contracts/settings';
import type { Learning } from './lever';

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

type Pace = Pick<Learning<string>, 'decay' | 'minTasks' | 'priorTasks'>;

/** The settings that say how fast a lever learns its value, with these defaults. */
export function learningSettings(lever: string, usual: Pace): { all: NumberSetting[]; of(settings: Settings): Pace } {
  const setting = (
    key: keyof Pace,
    description: string,
    range: Pick<NumberSetting, 'min' | 'max' | 'isInteger'>,
  ): NumberSetting => ({
    name: `${lever}.${key}`,
    description,
    default: usual[key],
    ...range,
  });
  const tasks = { min: 0, max: 10_000, isInteger: true };
  const decay = setting('decay', 'What each task leaves of older evidence.', { min: 0.5, max: 1 });
  const minTasks = setting('minTasks', 'Tasks that the lever would have changed, before it chooses a value.', tasks);
  const priorTasks = setting('priorTasks', "The most tasks that the organisation's experience counts as.", tasks);
  return {
    all: [decay, minTasks, priorTasks],
    of: (settings) => ({
      decay: numberOf(settings, decay),
      minTasks: numberOf(settings, minTasks),
      priorTasks: numberOf(settings, priorTasks),
    }),
  };
}
