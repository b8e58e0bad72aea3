import type { CliCommand } from '../terminal/command';

export function registerImport(program: CliCommand): void {
  program
    .command('import')
    .summary('Learn from recorded runs.')
    .description(
      'Send recorded runs to the server, without source code or secrets. Importing a run again changes nothing.',
    )
    .argument('[paths...]', "transcripts, or folders of them; by default the agents' own history folders")
    .option('--labels <file>', 'outcomes, as JSON: {"name of a file up to its first dot": true}')
    .option('--repo <key>', 'the repository of every task, such as github.com/owner/name')
    .option('--dry-run', 'print the batches that would be sent, one a line, and send nothing')
    .option('--wait', 'return once the policies have learned from the runs')
    .examples({
      import: 'Import your own Claude Code, Codex, Copilot CLI, Gemini CLI, OpenCode and pi history',
      'import --dry-run': 'See exactly what would leave this machine',
      'import runs/ --labels resolved.json --wait': 'Import graded runs, and wait for the new policies',
    })
    .reports(() => import('./import'), 'importRuns');
}
