import { whoAmI } from '@economizer/contracts/api/ingest';
import { keyWithin, organisationOf } from '@economizer/contracts/repository';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { connect } from '../server/connect';

/** The repository that `--repo` names, or else the one under which the current folder's tasks count. */
export async function repoOf({ repo }: { repo?: string }): Promise<string> {
  if (repo !== undefined) return repo;
  const here = repositoryOf(process.cwd());
  return here.upstream === undefined ? here.key : keyWithin(organisationOf(await connect().call(whoAmI, {})), here);
}
