import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../scripts/cluster/daemon';
import { filesBelow } from '../agents/suite/world';
import { economizer } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

async function rollOut(files: Record<string, string> = {}) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const env = { HOME: scratchFolder(), ECONOMIZER_URL: `http://127.0.0.1:${await freePort()}` };
  const run = async (...args: string[]) => ({
    ...(await economizer([...args, '--managed', folder], { env })),
    written: Object.values(filesBelow(folder)).join('\n'),
  });
  return { folder, run };
}

it("turns on Claude Code's telemetry, unless told not to or the organisation has its own", async () => {
  const { run } = await rollOut();
  expect((await run('install', 'claude-code')).written).toContain('"OTEL_LOGS_EXPORTER": "otlp"');
  expect((await run('install', 'claude-code', '--no-telemetry')).written).not.toContain('OTEL_');

  const own = await rollOut({ 'managed-settings.json': '{"env":{"OTEL_METRICS_EXPORTER":"otlp"}}' });
  const { written, stdout } = await own.run('install', 'claude-code');
  expect([written.includes('OTEL_LOGS'), stdout]).toEqual([false, expect.stringContaining('your collector')]);
});

it.each([
  ['codex', '--send-tool-text', 'config.toml', 'model = "own"\n', '[otel]\nenvironment = "own"\n'],
  ['gemini', '--send-task-text', 'settings.json', '{ "own": 1 }\n', '{ "telemetry": { "enabled": false } }\n'],
])("turns on %s's only with %s, and keeps the organisation's settings", async (agent, flag, file, other, own) => {
  const { folder, run } = await rollOut({ [file]: other });
  const turnOn = ['install', agent, flag, '--telemetry-token', 'eco_telemetry'];
  expect(await run('install', agent)).toMatchObject({
    stdout: expect.stringContaining(flag),
    written: expect.not.stringMatching(/otlp-http|otlpEndpoint/),
  });
  expect((await run(...turnOn)).written).toContain('Bearer eco_telemetry');
  expect((await run('uninstall', agent)).written).toBe(other);

  writeFileSync(join(folder, file), own);
  expect(await run(...turnOn)).toMatchObject({ code: 1, stderr: expect.stringContaining('has its own'), written: own });
});
