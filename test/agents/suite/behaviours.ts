import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskIdOf } from '@economizer/contracts/hash';
import type { ModelRequest } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import type { Driver } from './driver';
import { itOnOwnDisk, runOnFullDisk } from './full-disk';
import { expectTrueCatalog } from './records';
import { eventsOf, tokensOf, usageOf, useStage } from './stage';
import { filesBelow, type World } from './world';

export const redirectText = 'take a different approach';
/** Gemini CLI would refuse to repeat a path outside the workspace once a command's output has shown it. */
export const failing = 'ls no/such/folder';
export const timesIn = (text: string, piece: string) => text.split(piece).length - 1;

/** What every agent must do through `run`. It returns its stage, for the agent's own further tests. */
export function behavesAsAnAgent(driver: Driver) {
  const stage = useStage(driver);
  const shell = (command: string) => ({ calls: [driver.shell(command)] });
  const prefixOf = driver.prefixOf ?? (({ body, system }) => [body.tools, system]);
  /** The agent's own behaviour, before anything of ours is installed. */
  let plain: { request: ModelRequest; stdout: string; code: number | null };

  async function ready(options?: { userInfo?: string }): Promise<World> {
    const world = await stage.world(options);
    await driver.setUp?.(world);
    world.play();
    return world;
  }

  beforeAll(async () => {
    const world = await stage.world();
    const { stdout, code } = await world.alone(driver.headless('Mend the parser.'));
    plain = { request: world.requests()[0], stdout, code };
  });

  it('gets its skill and loses its unused tools; a loop is redirected once, then stopped with exit code 75', async () => {
    const world = await ready();
    const policy = await stage.teach(world);
    world.play(Array.from({ length: 25 }, (_, at) => shell(`${failing} # ${at}`)));
    const { code, stderr } = await world.run(driver.headless('Mend the parser.'));

    const requests = world.requests();
    const [first, last] = [requests[0], requests.at(-1)!];
    expect(policy.skills.length).toBeGreaterThan(0);
    for (const { text } of policy.skills) expect([timesIn(first.text, text), timesIn(last.text, text)]).toEqual([1, 1]);
    expect(first.tools.filter((tool) => policy.maskedTools.includes(tool))).toEqual([]);
    if (driver.shrinksBy > 0)
      expect(1 - tokensOf(first) / tokensOf(plain.request)).toBeGreaterThanOrEqual(driver.shrinksBy);
    else expect(first.tools).toEqual(plain.request.tools);
    if (driver.offersCatalog) expectTrueCatalog(driver.agent, plain.request, first, policy.maskedTools);

    expect(timesIn(last.text, redirectText)).toBe(1);
    expect(requests.length).toBeLessThan(25);
    expect({ code, stderr }).toEqual({ code: 75, stderr: expect.stringContaining('economizer: stopped this run.') });

    const [task, ...others] = world.line.tasks();
    expect(others).toEqual([]);
    expect(task).toMatchObject({ repo: world.repo, end: { reason: 'stopped' } });
    expect(task.task.assignment).toMatchObject({
      arm: 'treatment',
      applied: { skills: policy.skills.map(({ id }) => id) },
    });
    expect(task.task.assignment!.applied.maskedTools.length > 0).toBe(driver.shrinksBy > 0);
    expect(eventsOf(task, 'intervention')).toMatchObject([
      { action: 'redirect', applied: true },
      { action: 'stop', applied: true },
    ]);
    expect(eventsOf(task, 'call')[0]).toMatchObject({
      status: 'failed',
      excerpt: expect.stringContaining('No such file'),
    });
  });

  it('reports exactly the billed usage and the outcome from a worktree, and lets no key or source out', async () => {
    const key = () => `ghp_${randomBytes(18).toString('hex')}`;
    // Copilot CLI would hide one of GitHub's own keys in a command's output before we saw it.
    const keys = { command: key(), output: `glpat-${randomBytes(10).toString('hex')}`, remote: key(), task: key() };
    const source = {
      cat: 'plantedInCat',
      heredoc: 'plantedInHeredoc',
      patch: 'plantedInPatch',
      traceback: 'plantedInTraceback',
    };
    const world = await ready({ userInfo: `ci:${keys.remote}@` });
    const cwd = join(world.top, 'work trée');
    world.git('worktree', 'add', '--detach', cwd);
    const traceback = `Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    ${source.traceback}(x)\nValueError: bad token ${keys.output}\n`;
    writeFileSync(join(cwd, 'a.py'), `def ${source.cat}(): raise Error\n`);
    writeFileSync(join(cwd, 'check.sh'), `cat >&2 <<'END'\n${traceback}END\nexit 3\n`);
    world.play([
      shell(`cat a.py; cat > b.py <<'END'\n${source.heredoc} = 1\nEND`),
      shell(`TOKEN=${keys.command} sh check.sh`),
      { calls: [driver.write(join(cwd, 'c.py'), `${source.patch} = 2\n`)] },
    ]);
    const idFile = join(world.top, 'task-id');
    const options = ['--verify', `grep -q ${source.patch} c.py`, '--task-id-file', idFile];
    const { code, stdout, stderr } = await world.run(driver.headless(`Deploy with ${keys.task}.`), { cwd, options });

    expect({ code, stdout }).toEqual({ code: 0, stdout: plain.stdout });
    const [task] = world.line.tasks();
    expect(task).toMatchObject({ repo: world.repo, end: { reason: 'completed' }, success: true });
    expect(usageOf(task)).toEqual(world.model.billed());
    expect(eventsOf(task, 'call')).toMatchObject([
      { status: 'ok' },
      { status: 'failed', exitCode: 3 },
      { kind: 'edit', paths: ['c.py'] },
    ]);
    expect(readFileSync(idFile, 'utf8').trim()).toBe(taskIdOf(task.task));

    const seen = world.requests().at(-1)!.text;
    for (const planted of [keys.output, source.cat, source.traceback]) expect(seen).toContain(planted);
    // The spool's files are the very bytes that go on the wire.
    const ours = stderr.split('\n').filter((line) => line.startsWith('economizer:'));
    // The record of an `install` names the files that it wrote.
    const own = Object.entries(filesBelow(world.env.ECONOMIZER_HOME)).filter(
      ([name]) => !name.startsWith('installed/'),
    );
    const everywhere = JSON.stringify([world.line.exchanges, own, ours]) + stage.stored();
    for (const kept of [world.line.exchanges, stage.stored()]) expect(JSON.stringify(kept)).toContain('sh check.sh');
    expect(
      [...Object.values(keys), ...Object.values(source), world.top].filter((planted) => everywhere.includes(planted)),
    ).toEqual([]);
  });

  it('resumes with the same prefix after the policy has changed, and hears of the kill switch while it runs', async () => {
    const world = await ready();
    const [skill] = (await stage.teach(world)).skills;
    await world.run(driver.headless('Mend the parser.'));
    const [before] = world.requests();
    await stage.set('levers.tools', 'observe', world.repo);
    await until('the policy has changed', async () => (await stage.policy(world)).levers.tools === 'observe');

    const refreshes = () => world.line.exchanges.filter(({ answer }) => answer?.includes('"skills":"off"'));
    const switchOff = async () => {
      await stage.set('levers.all', 'off', world.repo);
      await until('the adapter has heard', () => refreshes().length > 0);
      const heard = world.line.exchanges.length;
      await until('it has asked again', () => world.line.exchanges.slice(heard).some(({ status }) => status === 304));
      return shell('true');
    };
    world.play([switchOff]);
    const { code } = await world.run(driver.resume('Now the lexer.'), { env: { ECONOMIZER_REFRESH_MS: '200' } });

    const [resumed, next] = world.requests();
    expect(code).toBe(0);
    expect(prefixOf(resumed)).toEqual(prefixOf(before));
    expect(resumed.text).toContain('Mend the parser.');
    expect(timesIn(resumed.text, skill.text)).toBe(1);
    expect(prefixOf(next)).toEqual(prefixOf(before));
    expect([resumed, next].map(({ text }) => timesIn(text, 'are withdrawn'))).toEqual([0, 1]);
    const [first, second] = world.line.tasks();
    expect(second.task).toMatchObject({
      conversation: first.task.conversation,
      prompt: 1,
      assignment: first.task.assignment,
    });
    expect(usageOf(second)).toEqual(world.model.billed());
  });

  it('runs as usual with the service hanging, in a clone with no remote; its trace arrives later', async () => {
    const world = await ready();
    world.git('remote', 'remove', 'origin');
    world.line.fault = 'hang';
    world.play([shell('true')]);
    const env = { ECONOMIZER_DEADLINE_MS: '', ECONOMIZER_FLUSH_MS: '100' };
    const { code, stdout, stderr } = await world.run(driver.headless('Mend the parser.'), { env });

    expect({ code, stdout }).toEqual({ code: plain.code, stdout: plain.stdout });
    expect(world.requests()[0].tools).toEqual(plain.request.tools);
    expect(stderr).toMatch(/economizer: \d+ trace batch(es)? not sent/);
    world.line.mend();
    const task = await until('the trace arrives', () =>
      world.line.tasks().find(({ end, events }) => end && !events.includes(undefined!)),
    );
    expect(task.repo).toMatch(/^local\/my-répo-仓库-/);
    expect(task.task.assignment).toBeUndefined();
    expect(usageOf(task)).toEqual(world.model.billed());
  });

  it('runs as usual with the service answering garbage and nowhere to write, in a folder with no git', async () => {
    const world = await ready();
    rmSync(join(world.folder, '.git'), { recursive: true });
    mkdirSync(join(world.top, 'full'));
    writeFileSync(join(world.top, 'full', 'disk'), '');
    world.line.fault = 'garbage';
    world.play([shell('true')]);
    const env = { ECONOMIZER_HOME: join(world.top, 'full', 'disk', 'adapter'), ECONOMIZER_FLUSH_MS: '100' };
    const { code, stdout, stderr } = await world.run(driver.headless('Mend the parser.'), { env });

    expect({ code, stdout }).toEqual({ code: plain.code, stdout: plain.stdout });
    expect(world.requests().map(({ tools }) => tools)).toEqual([plain.request.tools, plain.request.tools]);
    expect(stderr).toMatch(/economizer: \d+ trace batch(es)? lost/);
  });

  itOnOwnDisk('runs as usual with the service down and the disk full', async () => {
    const world = await ready();
    world.line.fault = 'down';
    world.play([shell('true')]);
    const args = driver.headless('Mend the parser.');
    const { code, stdout, stderr } = await runOnFullDisk(world, '"$ECONOMIZER_HOME"', args, {
      ECONOMIZER_FLUSH_MS: '100',
    });

    expect({ code, stdout }).toEqual({ code: plain.code, stdout: plain.stdout });
    expect(world.requests().map(({ tools }) => tools)).toEqual([plain.request.tools, plain.request.tools]);
    expect(stderr).toMatch(/economizer: \d+ trace batch(es)? lost/);
  });

  return stage;
}
