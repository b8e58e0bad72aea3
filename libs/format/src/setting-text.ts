import type { Override } from '@economizer/contracts/organisation';
import { parseJson } from './json';

type Value = Override['value'];

export function textOfSetting(value: Value): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** What a person typed: JSON, or else a word. The server checks it, and names what is wrong with it. */
export function settingFromText(text: string): Value {
  const value = parseJson(text) as Value | undefined;
  return value === undefined ? text.trim() : value;
}
