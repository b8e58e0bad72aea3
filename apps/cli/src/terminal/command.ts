import { Command } from 'commander';

export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  /** For `--help`: command lines, each with what it does. Subcommands show them too if they are `shared`. */
  examples(purposes: Record<string, string>, { shared = false } = {}): this {
    const shown = Object.entries(purposes).map(([command, purpose]) => `  # ${purpose}\n  economizer ${command}`);
    return this.addHelpText(shared ? 'afterAll' : 'after', `\nExamples:\n${shown.join('\n\n')}`);
  }
}
