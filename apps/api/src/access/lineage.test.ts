import { upcast } from '@economizer/platform/upcast';
import { evolveOrganisation, newOrganisation } from '@economizer/policy/organisation';
import { Sample } from '../../../../test/stored/sample';
import { cameFrom } from './lineage';

it('finds a token of release 0.1.0 by the actor that issued it', () => {
  const { recorded } = new Sample('0.1.0')
    .exportedLines()
    .find(({ recorded }) => recorded?.event.type === 'token-issued' && recorded.actor === 'admin');
  const state = newOrganisation();
  evolveOrganisation(state, upcast(recorded));
  const [token] = state.tokens.values();
  expect([cameFrom(token, 'admin'), cameFrom(token, 'ci')]).toEqual([true, false]);
});

it('counts `since` from the start of a day in UTC, or from a time in its own zone', () => {
  const token: any = { issuers: [{ actor: 'admin' }], issuedAt: Date.UTC(2026, 0, 31) };
  const times = ['2026-01-31', '2026-02-01', '2026-01-31T01:00:00+01:00', '2026-01-31T00:00:01Z'];
  expect(times.map((since) => cameFrom(token, 'admin', since))).toEqual([true, false, true, false]);
});
