import { InvalidArgumentError, Option } from 'commander';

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
