// A running task's parts wait in the spool. What becomes of them when its `run` is ended from outside.
import { until } from '../harness/until';
import { claude } from './claude-code/driver';
import { eventsOf, useStage } from './suite/stage';
import { filesBelow } from './suite/world';

const stage = useStage(claude);

/** A run whose model makes one call, and then keeps it waiting until `answer`. */
async function stalledRun(env = {}) {
  const world = await stage.world();
  let answer!: () => void;
  const answered = new Promise<void>((resolve) => (answer = resolve));
  world.play([{ calls: [claude.shell('echo one')] }, () => answered.then(() => ({ text: 'Done.' }))]);
  const running = world.run(claude.headless('Mend it.'), { env });
  const isSpooled = () =>
    Object.entries(filesBelow(world.env.ECONOMIZER_HOME)).some(
      ([file, text]) => file.includes('spool') && file.endsWith('.json') && text.includes('"type":"call"'),
    );
  const sentCalls = () => world.line.tasks().flatMap((task) => eventsOf(task, 'call'));
  return { world, running, answer, isSpooled, sentCalls };
}

it('sends them before it dies of SIGTERM', async () => {
  const { running, answer, isSpooled, sentCalls } = await stalledRun();
  await until('the call is in the spool', isSpooled);
  expect(sentCalls()).toEqual([]);
  running.child.kill('SIGTERM');
  await running;
  answer();
  expect(sentCalls()).toHaveLength(1);
});

it('leaves them to the next run after SIGKILL', async () => {
  const { world, running, answer, isSpooled, sentCalls } = await stalledRun();
  await until('the call is in the spool', isSpooled);
  running.child.kill('SIGKILL');
  answer();
  await running;
  expect(sentCalls()).toEqual([]);
  world.play();
  await world.run(claude.headless('Now the lexer.'));
  expect(sentCalls()).toHaveLength(1);
});

it('holds none with ECONOMIZER_HOLD_MS=0', async () => {
  const { running, answer, sentCalls } = await stalledRun({ ECONOMIZER_HOLD_MS: '0' });
  await until('the call is sent', () => sentCalls().length === 1, 20_000);
  answer();
  expect(await running).toMatchObject({ code: 0 });
});
