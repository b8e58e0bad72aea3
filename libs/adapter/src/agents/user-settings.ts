import { type Fields, isFields } from '@economizer/traces/fields';

function entriesOf(layer: Fields, prefix = ''): [string, unknown][] {
  return Object.entries(layer).flatMap(([key, value]): [string, unknown][] => {
    if (isFields(value)) return entriesOf(value, `${prefix}${key}.`);
    return (value ?? '') === '' ? [] : [[prefix + key, value]];
  });
}

/** All that a person or their administrator has set, by dotted path. A later layer wins. */
export function userSettings(...layers: Fields[]): Map<string, unknown> {
  return new Map(layers.flatMap((layer) => entriesOf(layer)));
}
