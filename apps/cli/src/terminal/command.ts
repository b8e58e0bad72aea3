import { Command } from 'commander';

/** Exports a command's work: a function of its arguments, and then its options. */
type WorkModule<Name extends string> = Record<NoInfer<Name>, (...input: never[]) => unknown>;

export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  /** For `--help`: command lines, each with what it does. Subcommands show them too if they are `shared`. */
  examples(purposes: Record<string, string>, { shared = false } = {}): this {
    const shown = Object.entries(purposes).map(([command, purpose]) => `  # ${purpose}\n  economizer ${command}`);
    return this.addHelpText(shared ? 'afterAll' : 'after', `\nExamples:\n${shown.join('\n\n')}`);
  }

  /** The work is imported only when it runs, so that every command starts quickly. */
  runs<Name extends string>(load: () => Promise<WorkModule<Name>>, name: Name): this {
    return this.action(async (...input) => {
      const work = await load();
      await work[name](...(input as never[]));
    });
  }

  /** Likewise, for work that prints a report. */
  reports<Name extends string>(load: () => Promise<WorkModule<Name>>, name: Name): this {
    return this.option('--json', 'print JSON').runs(load, name);
  }
}
