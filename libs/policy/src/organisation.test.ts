import { evolveOrganisation, newOrganisation } from './organisation';

describe("the organisation's tokens", () => {
  it('do not grow with the number of sign-ins, and none that is valid is dropped', () => {
    const state = newOrganisation();
    const grant = { actor: 'a', roles: ['viewer' as const], repos: ['*'], trusted: false };
    const issue = (seq: number, lifeMs: number) => {
      const token = { id: `id-${seq}`, grant, issuedAt: seq, expiresAt: seq + lifeMs };
      evolveOrganisation(state, { seq, at: seq, event: { type: 'token-issued', token, hash: `hash-${seq}` } });
    };
    issue(1, 1_000_000);
    for (let seq = 2; seq <= 5_000; seq++) issue(seq, 3);
    expect([...state.tokens.keys()]).toEqual(['hash-1', 'hash-4998', 'hash-4999', 'hash-5000']);
  });
});

it('ignores an unknown event, though it carries the id of a trial', () => {
  const state = newOrganisation();
  const trial = { id: 'effort-1', lever: 'effort', value: 'low', repos: '*' };
  evolveOrganisation(state, { seq: 1, at: 1, event: { type: 'trial-started', trial } });
  const before = structuredClone(state.trials);
  evolveOrganisation(state, { seq: 2, at: 2, event: { type: 'trial-annotated', id: trial.id } as any });
  expect(state.trials).toEqual(before);
  expect(state.position).toBe(2);
});
