/** How many values each of an agent's flags takes. Spellings of one flag go together: `-r|--resume`. Others take none. */
export interface FlagTable {
  none?: string;
  one?: string;
  /** Takes the next word unless that is a flag. */
  optional?: string;
  /** Takes words up to the next flag. */
  many?: string;
}

export interface Flags {
  /** The words that belong to no flag. */
  words: string[];
  /** Flags go by their last spelling in the table. */
  has(flag: string): boolean;
  values(flag: string): string[];
  last(flag: string): string | undefined;
  /** Each flag that was given, with its values. */
  all: Record<string, string[]>;
  /** The arguments as they were given, less these flags and all words but so many. */
  without(flags: string[], keptWords?: number): string[];
}

/** Reads another program's arguments, where `util.parseArgs` would misread optional and repeated values. */
export function readFlags(args: readonly string[], table: FlagTable): Flags {
  const known = new Map<string, { name: string; takes: string }>();
  for (const [takes, list] of Object.entries(table) as [string, string][]) {
    for (const spellings of list.split(/\s+/).map((each) => each.split('|'))) {
      for (const spelling of spellings) known.set(spelling, { name: spellings.at(-1) ?? spelling, takes });
    }
  }

  const found = new Map<string, string[]>();
  const words: string[] = [];
  /** Each word, and each flag with its values. */
  const given: { name?: string; args: string[] }[] = [];
  const rest = args.toReversed();
  const isFlag = (word: string): boolean => /^--?[^\s-]|^--$/.test(word);
  const valueFollows = (): boolean => !isFlag(rest.at(-1) ?? '--');
  for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
    if (arg === '--') words.push(...rest.splice(0).reverse());
    else if (!isFlag(arg)) {
      words.push(arg);
      given.push({ args: [arg] });
    } else {
      const [, spelling = arg, joined] = /^(--[^=]+)=(.*)$/s.exec(arg) ?? /^(-[^-])=?(.+)$/s.exec(arg) ?? [];
      const { name = spelling, takes = 'none' } = known.get(spelling) ?? {};
      const values = found.get(name) ?? [];
      found.set(name, values);
      const before = values.length;
      // `-pc` is `-p -c`.
      const isBundle = joined !== undefined && takes === 'none' && spelling.length === 2;
      if (isBundle) rest.push(`-${joined}`);
      else if (joined !== undefined) values.push(joined);
      else if (takes === 'one' || (takes === 'optional' && valueFollows())) values.push(...rest.splice(-1));
      else while (takes === 'many' && valueFollows()) values.push(...rest.splice(-1));
      given.push({ name, args: joined === undefined || isBundle ? [spelling, ...values.slice(before)] : [arg] });
    }
  }
  return {
    words,
    all: Object.fromEntries(found),
    has: (flag) => found.has(flag),
    values: (flag) => found.get(flag) ?? [],
    last: (flag) => found.get(flag)?.at(-1),
    without: (flags, keptWords = 0) =>
      given.flatMap(({ name, args: kept }) => ((name ? flags.includes(name) : keptWords-- <= 0) ? [] : kept)),
  };
}

export const uuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
