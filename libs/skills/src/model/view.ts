import { setOf } from '@economizer/traces/digest/names';
import type { Command } from '../detectors/commands';
import type { RecentTask } from '../recent';
import { corroborate, type Corroboration } from '../safety/corroboration';
import { isPlainWord } from '../safety/screen';

const wordsPerCommand = 8;
const filesPerTask = 5;

/** Common words of error messages. No instruction can be written with them alone. */
const errorWords = setOf(`
  a an the of in to for is was be no not or and as at by with without named such found cannot could can t unable
  error errors fatal warning failed failure failures fail exception missing unknown unrecognized invalid unsupported
  undefined unset required expected denied refused permission permitted timed timeout out exists exist already
  command module package script target rule task file directory option argument arguments variable environment
  setting settings configured configuration config version repository connection connect port address database
  find open load import resolve make defined set installed available supported recognized test tests build
  bash sh zsh git npm line syntax type name value key attribute assertion reference runtime improperly`);

/** A task as the model sees it. */
export interface TaskView {
  edited: string[];
  commands: string[];
}

export interface View {
  tasks: TaskView[];
  /** All its words come from one actor, who is not trusted. */
  oneActor: boolean;
}

const shownWords = ({ line, folder }: Command): string[] => [folder, ...line.split(' ').slice(0, wordsPerCommand)];

export function isErrorWord(word: string): boolean {
  return word.split(/(?<=[a-z])(?=[A-Z])/).every((part) => errorWords.has(part.toLowerCase()));
}

function masked(words: readonly string[], shows: (word: string) => boolean): string {
  return words
    .map((word) => (shows(word) ? word : '…'))
    .join(' ')
    .replace(/…( …)+/g, '…');
}

/**
 * What a model may read of tasks. Of an error line it gets only stock words, and words that are in commands. Where
 * several actors meet, a word is shown only if two of them, or a trusted one, used it. So neither a repository's
 * output nor one actor's forged trace can instruct the model.
 */
export function viewOf(recent: readonly RecentTask[]): View {
  const corroboration = new Map<string, Corroboration>();
  let everyone: Corroboration = null;
  for (const { origin, commands } of recent) {
    everyone = corroborate(everyone, origin);
    for (const word of [...origin.edits, ...commands.flatMap(shownWords)].filter(isPlainWord)) {
      for (const each of [word, word.split('=')[0] ?? ''])
        corroboration.set(each, corroborate(corroboration.get(each) ?? null, origin));
    }
  }
  const oneActor = everyone !== true;
  const inCommands = (word: string): boolean => (oneActor ? corroboration.has(word) : corroboration.get(word) === true);

  const show = (command: Command): string => {
    const [folder = '.', ...words] = shownWords(command);
    const outcome = command.missing === undefined ? command.status : 'missing';
    const line = `${outcome} | ${masked([folder], inCommands)} | ${masked(words, inCommands)}`;
    const error = command.error?.split(/[\s'"`()]+|:(?= |$)/).filter(Boolean);
    return error ? `${line} | ${masked(error, (word) => isErrorWord(word) || inCommands(word))}` : line;
  };
  const tasks = recent.map(({ origin, commands }) => ({
    edited: origin.edits.slice(0, filesPerTask).map((file) => masked([file], inCommands)),
    commands: commands.map(show),
  }));
  return { tasks, oneActor };
}
