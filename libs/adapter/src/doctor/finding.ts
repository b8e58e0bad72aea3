import type { Finding } from '../agents/agent';

export const ok = (detail: string): Finding => ({ level: 'ok', detail });
export const warning = (detail: string, fix: string): Finding => ({ level: 'warning', detail, fix });
export const problem = (detail: string, fix: string): Finding => ({ level: 'problem', detail, fix });
