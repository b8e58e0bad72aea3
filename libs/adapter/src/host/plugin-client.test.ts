import { once } from 'node:events';
import { createServer } from 'node:http';
import { scratchFolder } from '../../../../test/harness/scratch';
import { hostVariable, socketIn } from './address';
import { connectToHost } from './plugin-client';

afterEach(() => jest.useRealTimers().restoreAllMocks());

it.each([
  ['20000', { masks: ['deploy'] }],
  ['', {}],
])('with a deadline of "%s" ms, a start that takes 15 s gives %j', async (deadline, answer) => {
  const socket = socketIn(scratchFolder());
  const server = createServer().listen(socket);
  jest.replaceProperty(process, 'env', { [hostVariable]: `pi ${socket}`, ECONOMIZER_DEADLINE_MS: deadline });
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate'] });
  const asking = connectToHost('pi', [], 'copy')('prompt', {}, true);
  const [, response] = await once(server, 'request');
  await jest.advanceTimersByTimeAsync(15_000);
  response.end('{"masks":["deploy"]}');
  server.close();
  expect(await asking).toEqual(answer);
});
