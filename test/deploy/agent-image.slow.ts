import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import { claude } from '../agents/claude-code/driver';
import { timesIn } from '../agents/suite/behaviours';
import { useStage } from '../agents/suite/stage';
import { projectRoot } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { buildWithoutEngine, type Stage } from './dockerfile';
import { parseYaml } from './github-job';

describeWith(['node24'], "what the example agent image's build steps make", () => {
  let image: Stage;
  beforeAll(() => void (image = buildWithoutEngine('deploy/examples/agent.Dockerfile')), 900_000);
  // Second, since the build blocks this process for longer than the service keeps a connection open.
  const stage = useStage(claude);

  it("runs the example Job's script, whose check finds the repository's test runner", async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    const files = {
      'package.json': JSON.stringify({ scripts: { test: 'runner' }, devDependencies: { runner: 'file:runner' } }),
      'runner/package.json': JSON.stringify({ name: 'runner', version: '1.0.0', bin: 'main.js' }),
      'runner/main.js': '#!/usr/bin/env node\n',
    };
    for (const [name, text] of Object.entries(files)) writeWhole(join(world.folder, name), text, 0o755);
    world.git('add', '--all');
    world.git('commit', '-m', 'Test');
    world.git('config', '--global', `url.${world.folder}.insteadOf`, `https://${world.repo}.git`);

    const job = parseYaml(readFileSync(join(projectRoot, 'deploy/examples/job.yaml'), 'utf8'));
    const [{ command, args }] = job.spec.template.spec.containers;
    world.play([{ calls: [claude.shell('npm install --offline --no-audit')] }]);
    const env = { ...image.env, REPOSITORY: `https://${world.repo}.git`, TASK: 'Fix the failing tests.' };
    const result = await world.start(command[0], [...command.slice(1), ...args], { cwd: world.home, env });

    expect(result).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(1);
    expect(world.line.tasks()).toMatchObject([{ repo: world.repo, success: true }]);
    expect(image.user).toBe('1000:1000');
    const server = await world.start('economizer', ['serve'], { env: image.env });
    expect(server.stderr).toContain('you have economizer-adapter');
  });
});
