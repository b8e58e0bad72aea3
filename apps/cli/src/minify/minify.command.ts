import { Option } from 'commander';
import { defaultLevel, levels, transforms } from '@economizer/minify/view/transforms';
import type { CliCommand } from '../terminal/command';
import { wholeNumber } from '../terminal/options';

function withLevel(command: CliCommand, what: string): CliCommand {
  const names = (list: string): string[] =>
    list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
  return command
    .addOption(
      new Option('--level <level>', `${what}: ${Object.keys(levels).join(', ')}`)
        .argParser((level) => level.toLowerCase())
        .default(defaultLevel),
    )
    .addOption(
      new Option('--transforms <a,b>', 'exactly these transforms, in place of a level')
        .argParser(names)
        .conflicts('level'),
    );
}

const transformList = Object.entries(transforms).map(([name, purpose]) => `  ${name.padEnd(18)}${purpose}`);

export function registerMinify(program: CliCommand): void {
  withLevel(program.command('minify'), 'how much to leave out')
    .description('Print a source file in fewer tokens, or report on a folder.')
    .argument('<path>', 'a file, or a folder')
    .option('--out <folder>', "write a folder's minified files into this new or empty folder")
    .option('--report', 'print the tokens that each transform saves')
    .option('--json', 'print the report as JSON; for one file, with its text and position map')
    .addHelpText('after', `\nTransforms:\n${transformList.join('\n')}`)
    .examples({
      'minify src/app.py': 'Print a file without its layout, comments and docstrings',
      'minify src --level paper --report': 'See what each transform saves in a folder',
      'minify src --transforms comments,blank-lines --out /tmp/small': 'Write a minified copy',
    })
    .runs(() => import('./minify'), 'minifyPath');

  withLevel(program.command('patch'), 'the level of the view that the blocks quote')
    .description('Apply SEARCH/REPLACE blocks from standard input to the original files: all, or none.')
    .option('--root <folder>', 'the repository, which the paths start from and may not leave', '.')
    .option('--dry-run', 'print the diff and change nothing')
    .examples({ 'patch --level paper < answer.txt': "Apply a model's answer to a view made at that level" })
    .reports(() => import('./patch'), 'patchFromInput');

  withLevel(program.command('solve'), 'how much to leave out of the prompt')
    .description('Have a model mend this checkout in one prompt, from minified source.')
    .requiredOption('--issue <file>', 'what is wrong, as text')
    .option(
      '--budget <tokens>',
      'how much source to pack, counted before minifying',
      wholeNumber(1, 10_000_000),
      100_000,
    )
    .option('--attempts <count>', 'how often the model may try if its patch is refused', wholeNumber(1, 100), 3)
    .option('--dry-run', 'print the diff and change nothing')
    .addHelpText(
      'after',
      '\nThe model is named by ECONOMIZER_MODEL, with ECONOMIZER_MODEL_KEY or ECONOMIZER_MODEL_URL.',
    )
    .examples({ 'solve --issue bug.md': 'Mend the bug, and print the diff, the tokens and the cost' })
    .reports(() => import('./solve'), 'solveIssue');
}
