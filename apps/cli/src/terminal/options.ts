import { type Command, InvalidArgumentError, Option } from 'commander';

/** A parser for an option's value. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** The modes are spelt out, since their schema would load zod for `--help`. */
export function modeOption(description: string): Option {
  return new Option('--mode <mode>', description).choices(['headless', 'interactive']);
}

/** Commander gives a misspelt subcommand to the default one, and then complains of too many arguments. */
export function refuseUnknownCommand(group: Command, chosen: Command): void {
  const [word = '-'] = group.args;
  if (word.startsWith('-') || word === chosen.name() || chosen.registeredArguments.length > 0) return;
  const known = group.commands.map((each) => each.name()).join(', ');
  group.error(`error: unknown command '${word}'. \`economizer ${group.name()}\` has: ${known}.`);
}
