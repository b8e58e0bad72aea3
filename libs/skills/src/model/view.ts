import type { Command } from '../detectors/commands';
import { commandsOf, type RecentTask } from '../recent';
import { backedBy, type Backing } from '../safety/backing';
import { isPlainWord } from '../safety/screen';

const wordsPerCommand = 8;
const filesPerTask = 5;

/** The words in which programs report failures. None of them can ask for anything. */
const errorWords = new Set(
  (
    'a an the of in to for is was be no not or and as at by with without named such found cannot could can t unable ' +
    'error errors fatal warning failed failure failures fail exception missing unknown unrecognized invalid unsupported ' +
    'undefined unset required expected denied refused permission permitted timed timeout out exists exist already ' +
    'command module package script target rule task file directory option argument arguments variable environment ' +
    'setting settings configured configuration config version repository connection connect port address database ' +
    'find open load import resolve make defined set installed available supported recognized test tests build ' +
    'bash sh zsh git npm line syntax type name value key attribute assertion reference runtime improperly'
  ).split(' '),
);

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

const wordsOf = ({ line, folder }: Command): string[] => [folder, ...line.split(' ').slice(0, wordsPerCommand)];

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
 * output nor one actor's forged trace can speak to the model.
 */
export function viewOf(recent: readonly RecentTask[]): View {
  const unpacked = recent.map((task) => ({ witness: task.witness, commands: commandsOf(task) }));
  const backing = new Map<string, Backing>();
  let everyone: Backing = null;
  for (const { witness, commands } of unpacked) {
    everyone = backedBy(everyone, witness);
    for (const word of [...witness.edits, ...commands.flatMap(wordsOf)].filter(isPlainWord)) {
      for (const each of [word, word.split('=')[0] ?? ''])
        backing.set(each, backedBy(backing.get(each) ?? null, witness));
    }
  }
  const oneActor = everyone !== true;
  const inCommands = (word: string): boolean => (oneActor ? backing.has(word) : backing.get(word) === true);

  const show = (command: Command): string => {
    const [folder = '.', ...words] = wordsOf(command);
    const outcome = command.missing === undefined ? command.status : 'missing';
    const line = `${outcome} | ${masked([folder], inCommands)} | ${masked(words, inCommands)}`;
    const error = command.error?.split(/[\s'"`()]+|:(?= |$)/).filter(Boolean);
    return error ? `${line} | ${masked(error, (word) => isErrorWord(word) || inCommands(word))}` : line;
  };
  const tasks = unpacked.map(({ witness, commands }) => ({
    edited: witness.edits.slice(0, filesPerTask).map((file) => masked([file], inCommands)),
    commands: commands.map(show),
  }));
  return { tasks, oneActor };
}
