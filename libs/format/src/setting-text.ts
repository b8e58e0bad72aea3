import type { Override } from '@economizer/contracts/organisation';

type Value = Override['value'];

export function textOfSetting(value: Value): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** What a person typed: JSON, or else a word. The server checks it, and names what is wrong with it. */
export function settingFromText(text: string): Value {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return text.trim();
  }
}
