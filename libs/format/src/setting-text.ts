import type { Override } from '@economizer/contracts/organisation';
import { patternName } from './figures';
import { parseJson } from './json';

type Value = Override['value'];

export function textOfSetting(value: Value): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function whereSet({ repos, mode }: Pick<Override, 'repos' | 'mode'>): string {
  return `${patternName(repos)}${mode ? `, in ${mode} mode` : ''}`;
}

export function describeOverride(override: Override): string {
  const { name, value } = override;
  return `\`${name}\` is ${typeof value === 'object' ? 'set' : `\`${textOfSetting(value)}\``} for ${whereSet(override)}.`;
}

const decimal = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** What a text that a person typed may mean, the most likely first. The setting's schema chooses. */
export function meaningsOf(typed: string): Value[] {
  const text = typed.trim();
  const json = decimal.test(text)
    ? Number(text)
    : parseJson(/^(true|false|null)$/i.test(text) ? text.toLowerCase() : text);
  const list = /^[[{]/.test(text) ? [] : [text.split(/[\s,]+/).filter(Boolean)];
  // Free text is kept as it was typed, and a choice between words is taken in any letter case.
  return [...(json === undefined ? [] : [json as Value]), text, text.toLowerCase(), ...list];
}
