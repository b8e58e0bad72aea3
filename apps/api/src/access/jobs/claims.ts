import type { Grant } from '@economizer/contracts/access';
import { hashOf } from '@economizer/contracts/hash';
import { matchesAny, repositoryKey } from '@economizer/contracts/repository';
import type { JobRule } from '../settings';

type Claims = Record<string, unknown>;

/**
 * For each CI system: the claim that names the repository, the one that says what started the job, and the causes
 * under which a job runs its own ref. Any other, such as a comment or another workflow's end, may check out a pull request.
 */
const systems = {
  github: {
    repository: 'repository',
    cause: 'event_name',
    ownRef: ['push', 'schedule', 'workflow_dispatch', 'repository_dispatch', 'release'],
  },
  gitlab: {
    repository: 'project_path',
    cause: 'pipeline_source',
    ownRef: ['push', 'schedule', 'web', 'api', 'trigger'],
  },
};

/** What a rule grants to the principal of a token whose signature, issuer and audience are good. */
export function grantOfJob(rule: JobRule, claims: Claims): Grant | undefined {
  if (rule.kind === 'kubernetes') {
    if (claims.sub !== `system:serviceaccount:${rule.serviceAccount.replace('/', ':')}`) return undefined;
    return grantOf(rule, rule.serviceAccount, rule.repos, rule.unreviewed);
  }
  const system = systems[rule.kind];
  const path = claims[system.repository];
  // The key becomes the grant's pattern, in which `*` would mean more than itself.
  if (typeof path !== 'string' || !/^[\w.-]+(\/[\w.-]+)+$/.test(path)) return undefined;
  const repo = repositoryKey(`${rule.host ?? hostOf(rule.issuer)}/${path}`);
  if (!matchesAny(rule.repos, repo)) return undefined;
  // Anybody may push to an unprotected branch, so its jobs count as unreviewed, like a pull request's.
  const isReviewed = String(claims.ref_protected) === 'true' && system.ownRef.includes(String(claims[system.cause]));
  return grantOf(rule, repo, [repo], !isReviewed);
}

/** A repository's unreviewed jobs share one actor, separate from that of its other jobs. */
function grantOf({ issuer, trusted, team }: JobRule, name: string, repos: string[], unreviewed: boolean): Grant {
  return {
    actor: `${unreviewed ? 'pr' : 'job'}-${hashOf(issuer, name)}`,
    roles: ['adapter'],
    repos,
    trusted: trusted && !unreviewed,
    ...(unreviewed && { unreviewed }),
    ...(team && { team }),
  };
}

function hostOf(issuer: string): string {
  return new URL(issuer).hostname.replace(/^token\.actions\./, '').replace(/^githubusercontent\.com$/, 'github.com');
}
