import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { syntheticHistory } from '../../apps/cli/src/demo/history';
import { projectRoot } from './cli';

/** The recorded runs are not part of the project: ECONOMIZER_CORPUS names the folder with their archives. */
const archives = process.env.ECONOMIZER_CORPUS ?? resolve(projectRoot, '..', 'shared', 'corpus');

export const corpusSets = ['mini-swe-agent', 'codex', 'claude-code', 'claude-code-atif'] as const;
export const hasCorpus = existsSync(join(archives, 'codex.tar.xz'));
export const noCorpus = 'the corpus of recorded runs is absent; set ECONOMIZER_CORPUS to the folder with its archives';

export const source = hasCorpus ? 'recorded runs' : 'synthetic runs, for want of the corpus';

/** About as many tasks as the corpus has, for checks that need a load and not the corpus's own figures. */
export function syntheticRepositories() {
  return [...syntheticHistory({ seed: 1, days: 7, until: Date.UTC(2026, 6, 1), repositories: 12, tasksPerDay: 12 })];
}

/** Real interactive conversations, likewise: ECONOMIZER_CONVERSATIONS names the folder with their archives. */
const conversations = process.env.ECONOMIZER_CONVERSATIONS ?? resolve(projectRoot, '..', 'shared', 'conversations');
export const hasConversations = existsSync(join(conversations, 'codex.tar.xz'));

/** Unpacks an archive outside the repository, once for all test files. */
function unpacked(kind: string, folder: string, name: string): string {
  const root = join(tmpdir(), `economizer-${kind}-${process.getuid?.() ?? 0}`);
  const target = join(root, name);
  if (!existsSync(target)) {
    mkdirSync(root, { recursive: true });
    const staging = mkdtempSync(`${target}-`);
    execFileSync('tar', ['-xJf', join(folder, `${name}.tar.xz`), '-C', staging]);
    try {
      renameSync(staging, target);
    } catch {
      rmSync(staging, { recursive: true }); // Another test file unpacked it first.
    }
  }
  return target;
}

export function corpusSet(name: (typeof corpusSets)[number] | 'formats'): { folder: string; labels: string } {
  const target = unpacked('corpus', archives, name);
  return { folder: join(target, name), labels: join(target, `${name}.labels.json`) };
}

/** A folder that holds the agent's own history folder. */
export const conversationSet = (name: string): string => unpacked('conversations', conversations, name);

/** `describe` for tests of the corpus's own figures: without it they are skipped, and say so. */
export function describeWithCorpus(title: string, body: () => void) {
  const { describe } = globalThis as any;
  if (hasCorpus) return describe(title, body);
  console.warn(`Skipped "${title}": ${noCorpus}.`);
  describe.skip(title, body);
}
