import { listTools, releaseTool, restoreTool, type ToolScope } from '@economizer/contracts/api/tools';
import type { Mode } from '@economizer/contracts/names';
import { count, percent } from '@economizer/format/figures';
import { scopeName } from '@economizer/tools/explain';
import { connect } from '../server/connect';
import { repoOf } from '../terminal/repo-option';
import { type RepoOptions, report, table } from '../terminal/report';
import { paint, printable } from '../terminal/text';

interface ToolsOptions extends RepoOptions {
  agent?: string;
  mode?: Mode;
}

export async function list(options: ToolsOptions): Promise<void> {
  const query = { repo: await repoOf(options), agent: options.agent, mode: options.mode };
  report(options, await connect().call(listTools, { query }), ({ repo, scopes }) =>
    scopes.length > 0
      ? [paint('bold', printable(repo)), ...scopes.map(renderScope)].join('\n\n')
      : `No tools are known for ${printable(repo)} yet. Run an agent there through \`economizer run\`, or name ` +
        'another repository with --repo.',
  );
}

function renderScope(scope: ToolScope): string {
  const masked = scope.tools.filter((tool) => tool.masked).length;
  const size = scope.tokensRemoved === null ? 'of unknown size' : `${count(scope.tokensRemoved)} tokens a request`;
  const summary = masked === 0 ? 'nothing masked' : `${masked} masked, ${size}`;
  const unapplied = scope.lever === 'on' ? '' : ` (not applied: the lever is set to ${scope.lever})`;
  const maskedState = scope.lever === 'on' ? 'masked' : 'would mask';
  const rows = scope.tools.map((tool) => [
    tool.name,
    tool.masked ? maskedState : 'kept',
    tool.tokens === null ? 'unknown' : count(tool.tokens),
    count(tool.offered),
    count(tool.used),
    percent(tool.useRate),
    tool.reason,
  ]);
  return [
    printable(`${scopeName(scope)}: ${summary}${unapplied}. Conversations so far: ${count(scope.conversations)}.`),
    ...(scope.notice ? [paint('yellow', printable(scope.notice))] : []),
    table(['Tool', 'State', 'Tokens', 'Offered', 'Used', 'Rate', 'Why'], rows),
  ].join('\n');
}

export async function restore(tool: string, options: ToolsOptions): Promise<void> {
  const body = { repo: await repoOf(options), agent: options.agent, tool };
  report(options, await connect().call(restoreTool, { body }), (done) =>
    printable(`${done.tool} is restored for new conversations. \`economizer tools release\` undoes that.`),
  );
}

export async function release(tool: string, options: ToolsOptions): Promise<void> {
  const body = { repo: await repoOf(options), agent: options.agent, tool };
  report(options, await connect().call(releaseTool, { body }), (done) =>
    printable(`${done.tool} is released: its use decides whether it is masked. ${done.notice ?? ''}`.trim()),
  );
}
