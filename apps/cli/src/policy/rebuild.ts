import { rebuild } from '@economizer/contracts/api/policy';
import { plural } from '@economizer/format/plural';
import { untilLearned } from '../import/send';
import { connect } from '../server/connect';
import { Progress } from '../terminal/progress';
import { type RepoOptions, report } from '../terminal/report';

export async function rebuildPolicies(options: RepoOptions): Promise<void> {
  const api = connect();
  const { repos } = await api.call(rebuild, { body: { repo: options.repo } });
  const progress = new Progress('Rebuilding', repos.length);
  for (const { repo, head } of repos) {
    await untilLearned(api, repo, head);
    progress.advance();
  }
  progress.clear();
  const result = { repos: repos.length, events: repos.reduce((sum, { head }) => sum + head, 0) };
  report(
    options,
    result,
    ({ events }) => `Rebuilt ${plural(repos.length, 'repository', 'repositories')} from ${plural(events, 'event')}.`,
  );
}
