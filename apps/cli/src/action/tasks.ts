import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { agentCalled, agents } from '@economizer/adapter/agents/registry';
import { namesIn, writeWhole } from '@economizer/adapter/files';
import { launcherScript } from '@economizer/adapter/install/launcher';
import { reportOutcome } from '@economizer/contracts/api/ingest';
import { plural } from '@economizer/format/plural';
import { shellWord } from '@economizer/format/shell';
import { connect } from '../server/connect';
import { addPath, annotate, jobFolder, setOutput } from './runner';

/** A step's `outcome` or a job's `status`. One that did not run to its end says nothing of the task. */
export const verdicts = new Map([
  ['success', true],
  ['failure', false],
  ['cancelled', undefined],
  ['skipped', undefined],
]);

/** From the next step on, the agent's name starts it through `run`, which leaves each task's id in a file. */
export function addLauncher(name: string): void {
  const agent = agentCalled(name);
  if (!agent) throw new Error(`The input agent must be one of: ${agents.map((each) => each.name).join(', ')}.`);
  const file = jobFolder('launchers', agent.program);
  mkdirSync(jobFolder('tasks'), { recursive: true });
  writeWhole(file, launcherScript(agent.program, `--task-id-file ${shellWord(jobFolder('tasks'))}/$$`), 0o755);
  addPath(jobFolder('launchers'));
  setOutput('executable', file);
}

/** The verdict is on the tasks that have ended since the last one. */
export async function reportVerdict(success: boolean | undefined): Promise<void> {
  const files = namesIn(jobFolder('tasks')).map((name) => jobFolder('tasks', name));
  const ids = new Set(files.map((file) => readFileSync(file, 'utf8').trim()));
  // Before they are sent, so that no later verdict is taken for theirs.
  for (const file of files) rmSync(file);
  if (success === undefined) return;
  if (ids.size === 0)
    throw new Error('No task has run through the launcher since the last outcome. Set the input agent first.');
  const api = connect();
  await Promise.all([...ids].map((id) => api.call(reportOutcome, { params: { id }, body: { success } })));
  annotate('notice', `Reported ${plural(ids.size, 'task')} as ${success ? 'succeeded' : 'failed'}.`);
}
