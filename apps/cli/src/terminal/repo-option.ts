import { whoAmI } from '@economizer/contracts/api/ingest';
import { findRepository } from '@economizer/contracts/api/repositories';
import { keyWithin, organisationOf } from '@economizer/contracts/repository';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { connect } from '../server/connect';
import type { RepoOptions } from './report';
import { printable } from './text';

/** A report on a mistyped repository, or on one that the token does not cover, would read as one without tasks. */
export async function checkRepo({ repo }: RepoOptions): Promise<void> {
  if (repo === undefined || repo.includes('*')) return;
  const found = await connect().call(findRepository, { query: { repo } });
  const hint = found.similar.length > 0 ? ` Did you mean ${found.similar.join(' or ')}?` : '';
  if (!found.known) process.stderr.write(printable(`Nothing was ever recorded for ${found.repo}.${hint}\n`));
}

/** The repository that `--repo` names, or else the one under which the current folder's tasks count. */
export async function repoOf({ repo }: RepoOptions): Promise<string> {
  await checkRepo({ repo });
  if (repo !== undefined) return repo;
  const here = repositoryOf(process.cwd());
  return here.upstream === undefined ? here.key : keyWithin(organisationOf(await connect().call(whoAmI, {})), here);
}
