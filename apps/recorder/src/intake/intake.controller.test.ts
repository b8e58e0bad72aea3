import { taskPart } from '../../../../test/harness/batches';
import { IntakeController } from './intake.controller';

it.each([
  ['stands', 'a.test/new', 'a.test/new'],
  ['was removed, though no notice of that has come', undefined, 'a.test/old'],
])('stores a batch under the right key when its alias %s', async (_, stored, expected) => {
  let known: string | undefined = 'a.test/new';
  const organisation = {
    loaded: true,
    admits: () => true,
    keyOf: (repo: string) => known ?? repo,
    refresh: async () => void (known = stored),
  };
  const writer = { isFull: () => false, record: jest.fn(async () => ({ status: 'stored' })) };
  const [runaways, metrics] = [{ watch() {} }, { batches: () => ({ inc() {} }) }];
  const intake = Reflect.construct(IntakeController, [writer, runaways, {}, organisation, {}, {}, metrics]);

  const body = Buffer.from(JSON.stringify({ v: 1, repo: 'a.test/old', parts: [taskPart()] }));
  await intake.receive({ body, sender: { grant: { actor: 'adapter', roles: ['adapter'], repos: ['*'] } } });
  expect(writer.record.mock.calls).toEqual([[expected, expect.anything(), body.length]]);
});
