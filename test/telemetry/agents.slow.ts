import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { getSavings } from '@economizer/contracts/api/savings';
import { claude, delegate } from '../agents/claude-code/driver';
import { codex } from '../agents/codex/driver';
import { gemini } from '../agents/gemini/driver';
import type { Driver } from '../agents/suite/driver';
import { describeManaged, manage } from '../agents/suite/managed';
import { filesBelow, newWorld, type World } from '../agents/suite/world';
import { responderOf } from '../harness/model/server';
import { scratchFolder } from '../harness/scratch';
import { describeBothWays, type Service, startService } from '../harness/service';
import { expectSpend } from './exports';

const [task, output] = ['Mend the zebrafish parser.', 'quokka-output'];
const spawn = {
  name: 'collaboration.spawn_agent',
  input: { task_name: 'look', message: 'Look around.', fork_turns: 'none' },
};
const wait = { name: 'collaboration.wait_agent', input: { timeout_ms: 30_000 } };

const agents: [string, Driver, folder: string, flags: string[]][] = [
  ['Claude Code', claude, 'claude-code', []],
  ['Codex', codex, 'codex', ['--send-tool-text']],
  ['Gemini CLI', gemini, 'gemini-cli', ['--send-task-text']],
];

/** Two prompts in one conversation. The first runs a command and, but for Gemini CLI, a subagent. */
async function work(world: World) {
  const { driver } = world;
  writeFileSync(join(world.folder, 'notes.txt'), output);
  const calls = [driver.shell('cat notes.txt'), ...({ 'claude-code': [delegate], codex: [spawn] }[driver.agent] ?? [])];
  const main = responderOf([
    ...calls.map((call) => ({ calls: [call] })),
    ({ text }) => (driver === codex && !text.includes('Seen.') ? { calls: [wait] } : { text: 'Done.' }),
  ]);
  world.play((request) => (request.text.includes(task) ? main(request) : { text: 'Seen.' }));
  for (const args of [driver.headless(task), driver.resume('Go on.')]) {
    const { code, stdout, stderr } = await world.alone(args);
    expect([code, stdout + stderr]).toEqual([0, expect.not.stringMatching(/otlp|telemetry|otel/i)]);
  }
  expect(world.requests().some(({ text }) => text.includes(output))).toBe(true);
}

describeManaged('real agents', () =>
  describeBothWays('with their own telemetry', (kind) => {
    let service: Service;
    let token: string;
    const worlds: World[] = [];

    beforeAll(async () => {
      service = await startService(kind, { replicas: 2 });
      await service.api.call(changeSetting, { body: { name: 'ledger.controlShare', value: 0 } });
      ({ token } = await service.api.call(issueToken, { body: { roles: ['telemetry'] } }));
    });
    afterAll(async () => {
      await Promise.all(worlds.map((world) => world.stop()));
      await service.stop();
    });

    /** A managed machine, and a check that what its model has billed is all that the totals have gained. */
    async function machine(driver: Driver, folder: string, flags: string[]) {
      const world = await newWorld(driver, service);
      worlds.push(world);
      const managed = join(manage(world), folder);
      // Codex's exports are binary, which the world's line does not carry.
      const { env } = world;
      env.ECONOMIZER_URL = service.url;
      const installed = await world.economizer('install', driver.agent, '--managed', managed, ...flags);
      expect(installed).toMatchObject({ code: 0 });
      const before = await service.api.call(getSavings, { query: {} });
      const expectBilled = async (tasks: number) => {
        const { cacheWrite1h, ...billed } = world.model.billed();
        billed.cacheWrite += cacheWrite1h;
        const tokens = Object.entries(billed).map(([name, count]) => [name, count + (before.tokens as any)[name]]);
        await expectSpend(service, '*', { tasks: before.tasks + tasks, tokens: Object.fromEntries(tokens) });
        const stored = [filesBelow(service.dataFolder), service.logs()].flatMap(Object.values).join('\n');
        const exported = await backupOf(world);
        expect(exported).toContain('task-closed');
        expect(stored + exported).not.toMatch(/zebrafish|quokka/);
      };
      return { world, managed, expectBilled };
    }

    it.each(['refuses', 'hangs'])("leaves Claude Code's answer as it is where the server %s", async (fault) => {
      const { world, managed } = await machine(claude, 'claude-code', ['--telemetry-token', token]);
      const file = join(managed, 'managed-settings.d/economizer.json');
      keepOnlyTelemetry(claude, managed);
      writeFileSync(
        file,
        readFileSync(file, 'utf8').replaceAll(service.url, world.line.url).replace(token, 'eco_gone'),
      );
      world.line.fault = fault === 'hangs' ? 'hang' : undefined;
      world.play([{ text: 'Done.' }]);
      expect(await world.alone(claude.headless(task))).toMatchObject({ code: 0, stdout: 'Done.\n', stderr: '' });
      expect(world.line.exchanges).toContainEqual(expect.objectContaining({ path: '/v1/logs' }));
    });

    describe.each(agents)('%s', (_, driver, folder, flags) => {
      it('gives what was billed with no adapter, and the same once its history is imported', async () => {
        const { world, managed, expectBilled } = await machine(driver, folder, [...flags, '--telemetry-token', token]);
        keepOnlyTelemetry(driver, managed);
        await work(world);
        // Codex tells of a subagent as of another conversation.
        await expectBilled(driver === codex ? 3 : 2);
        if (driver !== claude) await expectSpend(service, world.repo, { tasks: 0 });

        expect(await world.economizer('import', '--wait')).toMatchObject({ code: 0 });
        await expectSpend(service, world.repo, { tasks: 2 });
        await expectBilled(2);
      }, 180_000);

      it('gives the same with the adapter installed as well', async () => {
        // By default Claude Code sends each person's own token.
        const own = driver === claude ? [] : [...flags, '--telemetry-token', token];
        const { world, expectBilled } = await machine(driver, folder, own);
        const exports = async () => (await backupOf(world)).split('"prompts":[1').length;
        const before = await exports();
        await work(world);
        expect(await exports()).toBeGreaterThan(before);
        await expectSpend(service, world.repo, { tasks: 2 });
        await expectBilled(2);
      }, 180_000);
    });
  }),
);

/** Takes the adapter out of a roll-out. */
function keepOnlyTelemetry({ agent }: Driver, managed: string) {
  const edit = (name: string, change: (text: string) => string) =>
    writeFileSync(join(managed, name), change(readFileSync(join(managed, name), 'utf8')));
  const only = (key: string) => (text: string) => JSON.stringify({ [key]: JSON.parse(text)[key] });
  if (agent === 'claude-code') edit('managed-settings.d/economizer.json', only('env'));
  else if (agent === 'gemini') edit('settings.json', only('telemetry'));
  else {
    edit('hooks.json', () => '{}');
    edit('config.toml', (text) => text.slice(text.indexOf('[otel]')));
  }
}

/** All that the service keeps, uncompressed. */
async function backupOf(world: World) {
  const file = join(scratchFolder(), 'backup.gz');
  expect(await world.economizer('data', 'export', file)).toMatchObject({ code: 0 });
  return gunzipSync(readFileSync(file)).toString();
}
