import type { Launch } from '../agents/agent';
import { Child, type Exit } from './child';
import type { HeldOutput } from './held-output';
import { joinedIfShared, passOn, sinkTo } from './output-filter';

export interface Running {
  child: Child;
  /** Once its output has been passed on too. */
  exit: Promise<Exit>;
}

export interface Streams {
  /** Taken from our own standard input: the agent is given these, and then the rest. */
  taken?: Buffer[];
  /** All of its standard input. */
  prompt?: string;
  held?: HeldOutput;
}

/** Starts an agent. A stream that needs no change is the agent's own. */
export function start(
  program: string,
  { args, env, remarks: filter }: Pick<Launch, 'env' | 'remarks'> & { args: readonly string[] },
  { taken, prompt, held }: Streams = {},
): Running {
  const remarks = filter && !process[filter.on].isTTY ? filter : undefined;
  const [file, words] = remarks && !held ? joinedIfShared(program, args, remarks.on) : [program, args];
  const piped = [taken ?? prompt, held ?? remarks?.on === 'stdout', remarks?.on === 'stderr'];
  const child = new Child(file, words, { env, stdio: piped.map((isPiped) => (isPiped ? 'pipe' : 'inherit')) });
  const stdin = child.process.stdin?.on('error', () => undefined);
  if (taken && stdin) {
    stdin.write(Buffer.concat(taken));
    process.stdin.pipe(stdin);
  } else stdin?.end(prompt);

  const passing = Promise.allSettled(
    (['stdout', 'stderr'] as const).flatMap((on) => {
      const sink = held && on === 'stdout' ? held.write : sinkTo(on);
      return child.process[on] ? passOn(child.process[on], sink, remarks?.on === on ? remarks.pattern : undefined) : [];
    }),
  );
  // A program that a signal has orphaned could hold the pipe for long.
  return { child, exit: child.exit.then((exit) => (exit.signal ? exit : passing.then(() => exit))) };
}
