import { accessEnvSchema } from '../settings';
import { grantOfJob } from './claims';

const ruleOf = (rule: object) =>
  accessEnvSchema.parse({ ECONOMIZER_OIDC_JOBS: JSON.stringify([{ trusted: true, ...rule }]) }).ECONOMIZER_OIDC_JOBS[0];

const github = ruleOf({ kind: 'github', repos: ['github.com/acme/*'] });
const gitlab = ruleOf({ kind: 'gitlab', repos: ['gitlab.com/acme/*'] });
const push = { repository: 'Acme/Shop', event_name: 'push', ref_protected: 'true' };
const pipeline = { project_path: 'acme/web/shop', pipeline_source: 'push', ref_protected: 'true' };

it('trusts a job on a protected branch, in its own repository only', () => {
  expect(grantOfJob(github, push)).toMatchObject({ repos: ['github.com/acme/shop'], trusted: true });
  expect(grantOfJob(gitlab, pipeline)).toMatchObject({ repos: ['gitlab.com/acme/web/shop'], trusted: true });
  expect(grantOfJob({ ...github, trusted: false }, push)).toMatchObject({ trusted: false });
});

it("makes one actor of every job that may run a pull request's code, apart from the trusted one", () => {
  const events = ['pull_request', 'pull_request_target', 'issue_comment', 'workflow_run', 'merge_group', undefined];
  const changes = [
    ...events.map((event_name) => ({ event_name })),
    { ref_protected: 'false' },
    { ref_protected: undefined },
  ];
  const grants = changes.map((change) => grantOfJob(github, { ...push, ...change }));
  expect(grants[0]).toMatchObject({ trusted: false, unreviewed: true });
  expect(grants).toEqual(changes.map(() => grants[0]));
  expect(grants[0]?.actor).not.toBe(grantOfJob(github, push)?.actor);
  for (const pipeline_source of ['merge_request_event', 'external_pull_request_event', 'parent_pipeline'])
    expect(grantOfJob(gitlab, { ...pipeline, pipeline_source })).toMatchObject({ trusted: false, unreviewed: true });
});

it.each(['acme/*', 'acme-2/shop', 'other/x@github.com:acme/shop', ['acme/shop'], undefined])(
  'grants nothing for the repository claim %j',
  (repository) => expect(grantOfJob(github, { ...push, repository })).toBeUndefined(),
);

it.each([
  ['https://git.example.com/_services/token', 'git.example.com'],
  ['https://token.actions.acme.ghe.com', 'acme.ghe.com'],
  ['https://token.actions.githubusercontent.com/acme', 'github.com'],
])('takes the host from the issuer %s', (issuer, host) => {
  expect(grantOfJob(ruleOf({ kind: 'github', issuer, repos: ['*'] }), push)?.repos).toEqual([`${host}/acme/shop`]);
});

it('never trusts a service account that runs pull requests', () => {
  const pods = { kind: 'kubernetes', issuer: 'https://cluster.example', serviceAccount: 'ci/review', repos: ['*'] };
  const grant = grantOfJob(ruleOf({ ...pods, unreviewed: true }), { sub: 'system:serviceaccount:ci:review' });
  expect(grant).toMatchObject({ trusted: false, unreviewed: true });
});
