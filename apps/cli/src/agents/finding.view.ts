import type { Finding } from '@economizer/adapter/agents/agent';
import { paint, printable } from '../terminal/text';

const marks = { ok: paint('green', 'ok     '), warning: paint('yellow', 'warning'), problem: paint('red', 'problem') };

export function findingLine({ level, detail, fix }: Finding): string {
  return `${marks[level]} ${printable(fix ? `${detail}\n        ${fix}` : detail)}`;
}
