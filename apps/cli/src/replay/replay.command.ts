import { Option } from 'commander';
import type { CliCommand } from '../terminal/command';

export function registerReplay(program: CliCommand): void {
  program
    .command('replay')
    .description('Show what Economizer would have saved on recorded tasks. It needs no server and sends nothing.')
    .argument('[path...]', "transcripts, or folders of them (default: your agents' own history)")
    .option('--labels <file>', 'outcomes, as JSON: {"file name up to its first dot": true if resolved}')
    .addOption(
      new Option('--preset <name>', 'the rules to replay').choices(['default', 'lean', 'paper']).default('default'),
    )
    .option('--catalog <file>', "the tools offered, where transcripts do not say; `defaults` assumes each agent's own")
    .option('--prices <file>', 'your own prices, as the setting ledger.prices takes them')
    .option('--repo <key>', 'take all tasks as this repository')
    .option('--html <file>', 'also write the report as one page that can be passed on')
    .examples({
      replay: 'Your own history of Claude Code, Codex, Copilot CLI, Gemini CLI, OpenCode and pi',
      'replay --html report.html': 'The same, as a page for your team',
      'replay runs/ --labels runs.labels.json --preset paper': "Graded benchmark runs, under the paper's rules",
      'replay runs/ --catalog tools.json': 'With the tools they had: [{"name": "Workflow", "tokens": 1333}, …]',
    })
    .reports(() => import('./replay'), 'replay');
}
