import { pause, resume } from '@economizer/contracts/api/admin';
import { patternName } from '@economizer/format/figures';
import { connect } from '../server/connect';
import { type RepoOptions, report } from '../terminal/report';
import { printable } from '../terminal/text';

export async function pauseLevers(options: RepoOptions): Promise<void> {
  report(options, await connect().call(pause, { body: { repos: options.repo } }), ({ repos, notice }) =>
    printable(
      (notice
        ? `${notice} The pause holds for any that comes. `
        : `Paused ${patternName(repos)}: every lever is off, in running conversations within a minute. `) +
        `Undo this with \`economizer resume${repos === '*' ? '' : ` --repo '${repos}'`}\`.`,
    ),
  );
}

export async function resumeLevers(options: RepoOptions): Promise<void> {
  report(options, await connect().call(resume, { body: { repos: options.repo } }), ({ repos, paused }) =>
    printable(
      paused.length > 0
        ? `That pause has ended. Still paused: ${paused.map(patternName).join(', ')}.`
        : `Not paused: new conversations in ${patternName(repos)} follow the settings.`,
    ),
  );
}
