import type * as api from '../api';

export class Refusal extends Error implements api.Refusal {
  override readonly name = 'Refusal';

  constructor(
    readonly reason: api.Refusal['reason'],
    message: string,
  ) {
    super(message);
  }
}

/** Quotes code in a message, cut to what a reader needs to recognise it. */
export function quoted(code: string): string {
  const lines = code.replace(/\n+$/, '').split('\n');
  const shown = lines.slice(0, 12).map((line) => (line.length > 300 ? `${line.slice(0, 300)}…` : line));
  return `\n${shown.join('\n')}${lines.length > shown.length ? '\n…' : ''}\n`;
}
