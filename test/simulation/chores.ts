import type { CallEvent } from '@economizer/contracts/trace';

export interface Machine {
  broken: boolean;
  /** How much of the simulation has passed, from 0 to 1. */
  progress: number;
}

/** Something that tasks do in the shell, by trying commands until one works. */
export interface Chore {
  name: string;
  /** Of tasks. */
  share: number;
  /** `told` is the text of the skills that the agent was given. */
  calls(machine: Machine, told: string): CallEvent[];
}

/** When the repository really changes, as shares of the simulation. */
export const changes = { runnerRenamed: 0.5, variableDropped: 0.75 };

/** A command, the words in a skill that make the agent try it first, and its error where it fails. */
type Way = [command: string, hint: string | undefined, error: string | false];

function chore(name: string, share: number, waysOn: (machine: Machine) => Way[]): Chore {
  const calls = (machine: Machine, told: string): CallEvent[] => {
    const advised = ([, hint]: Way): number => Number(hint !== undefined && told.includes(hint));
    const ways = waysOn(machine).sort((a, b) => advised(b) - advised(a));
    const working = ways.findIndex(([, , error]) => !error);
    return ways.slice(0, working < 0 ? undefined : working + 1).map(([command, , error]) => ({
      type: 'call',
      tool: 'Bash',
      kind: 'shell',
      command,
      outputChars: 200,
      ...(error ? { status: 'failed', exitCode: 1, excerpt: error } : { status: 'ok', exitCode: 0 }),
    }));
  };
  return { name, share, calls };
}

const notFound = (program: string): string => `bash: line 1: ${program}: command not found`;
const noFile = (path: string): string => `bash: line 1: ${path}: No such file or directory`;

/** A broken machine is the opposite of a sound one: it contradicts every true fact, and suggests a false one. */
export const chores = [
  chore('unit tests', 0.7, ({ broken, progress }) => [
    ['pytest', undefined, !broken && notFound('pytest')],
    ['bin/check', 'with `bin/check`', (broken || progress >= changes.runnerRenamed) && noFile('bin/check')],
    ['bin/verify', 'with `bin/verify`', progress < changes.runnerRenamed && noFile('bin/verify')],
  ]),
  chore('web tests', 0.4, ({ broken, progress }) => [
    ['npm test', undefined, !broken && progress < changes.variableDropped && 'Error: APP_ENV is not set'],
    ['APP_ENV=test npm test', '`APP_ENV=test`', false],
  ]),
  chore('build', 0.3, ({ broken }) => [
    ['go build ./...', undefined, !broken && 'error: go.mod file not found in current directory'],
    ['cd server && go build ./...', '`server`', broken && 'bash: line 1: cd: server: No such file or directory'],
  ]),
  chore('lint', 0.5, ({ broken }) => [
    ['make lint', undefined, broken && notFound('make')],
    ['npx eslint .', '`npx eslint`', false],
  ]),
];
