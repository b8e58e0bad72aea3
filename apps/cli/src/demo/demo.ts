import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { count } from '@economizer/format/figures';
import { openInBrowser, signInLink } from '../dashboard/dashboard';
import { launch } from '../serve/serve';
import { clientOf } from '../server/client';
import { Progress } from '../terminal/progress';
import { paint } from '../terminal/text';
import { streamHistory } from './stream';

export interface DemoOptions {
  port: string;
  days: number;
  seed: number;
  open: boolean;
}

export async function demo({ port, days, seed, open }: DemoOptions): Promise<void> {
  const dataFolder = mkdtempSync(join(tmpdir(), 'economizer-demo-'));
  process.on('exit', () => rmSync(dataFolder, { recursive: true, force: true }));
  process.on('SIGHUP', () => process.exit(0));
  // None of the user's variables: they may name a real cluster, a real admin token or a paid model.
  const { url, adminToken } = await launch(dataFolder, { port }, { ECONOMIZER_SYNTHETIC: 'true' });
  const api = clientOf(url, adminToken);

  const progress = new Progress('Learning from synthetic tasks, day by day', days);
  const tasks = await streamHistory(api, { days, seed, until: Date.now() }, () => progress.advance());
  progress.clear();

  const link = await signInLink(api);
  const lines = [
    `${paint('bold', 'Economizer')} has learned from ${count(tasks)} ${paint('bold', 'synthetic')} tasks of a made-up organisation.`,
    'No agent or model ran, so its figures say nothing of what you would save: `economizer replay` does.',
    '',
    `Dashboard: ${link}`,
    `Its admin token, for another browser, is in ${join(dataFolder, 'admin-token')}`,
    '',
    'Ctrl-C ends the demo and removes its data.',
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
  if (open) await openInBrowser(link);
}
