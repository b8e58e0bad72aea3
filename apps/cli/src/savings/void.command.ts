import type { CliCommand } from '../terminal/command';
import type { JsonOption } from '../terminal/report';

export function registerVoid(program: CliCommand): void {
  program
    .command('void <task>')
    .description('Take one task with wrong numbers out of every figure and of what was learned, for good.')
    .option('--json', 'print JSON')
    .examples({ 'void "$(cat task-id)"': 'The id is from `run --task-id-file`, or the dashboard' })
    .action(async (task: string, options: JsonOption) => (await import('./void')).voidOne(task, options));
}
