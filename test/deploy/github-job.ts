import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { World } from '../agents/suite/world';
import { projectRoot } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

export const parseYaml = (text: string): any => createRequire(__filename)('js-yaml').load(text);

/** The names and values in a GITHUB_ENV or GITHUB_OUTPUT file. */
const assignmentsIn = (file: string) =>
  Object.fromEntries(
    [...readFileSync(file, 'utf8').matchAll(/^([^=<\n]+)(?:=(.*)|<<(.+)\n([^]*?)\n\3)$/gm)].map(
      ([, name, line, , block]) => [name, line ?? block],
    ),
  );

/** Carries out steps as a GitHub Actions runner would, in a world's repository. */
export function startJob(world: World, variables: Record<string, string>) {
  const action = parseYaml(readFileSync(join(projectRoot, 'action.yml'), 'utf8'));
  const temp = join(scratchFolder(), "the job's temp");
  mkdirSync(temp);
  const env: Record<string, string> = { PATH: world.env.PATH, RUNNER_OS: 'Linux', RUNNER_TEMP: temp, ...variables };

  async function run(script: string, own: Record<string, string> = {}) {
    const folder = scratchFolder();
    const [GITHUB_ENV, GITHUB_PATH, GITHUB_OUTPUT] = ['env', 'path', 'output'].map((name) => join(folder, name));
    for (const file of [GITHUB_ENV, GITHUB_PATH, GITHUB_OUTPUT]) writeFileSync(file, '');
    const result = await world.start('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
      env: { ...env, ...own, GITHUB_ENV, GITHUB_PATH, GITHUB_OUTPUT },
    });
    Object.assign(env, assignmentsIn(GITHUB_ENV));
    for (const path of readFileSync(GITHUB_PATH, 'utf8').match(/.+/g) ?? []) env.PATH = `${path}:${env.PATH}`;
    return { ...result, outputs: assignmentsIn(GITHUB_OUTPUT) };
  }

  /** Uses Economizer's action, and gives the result of its last step or of the one that failed. */
  async function use(inputs: Record<string, string>) {
    const given: Record<string, string> = { 'github-token': 'the-github-token', ...inputs };
    let result!: Awaited<ReturnType<typeof run>>;
    for (const step of action.runs.steps) {
      const own = Object.entries<string>(step.env).map(([name, value]) => [
        name,
        given[/^\$\{\{ inputs\.(\S+) \}\}$/.exec(value)![1]] ?? '',
      ]);
      result = await run(step.run, { ...Object.fromEntries(own), GITHUB_ACTION_PATH: projectRoot });
      if (result.code !== 0) break;
    }
    return result;
  }
  return { env, run, use, end: () => rmSync(temp, { recursive: true, force: true }) };
}
