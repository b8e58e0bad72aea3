import { homedir } from 'node:os';
import { posix } from 'node:path';
import { portable, resolveIn } from '../shell/line';
import { FailureSets } from './failures';
import { RepositoryNames } from './names';
import { Serials } from './serials';

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Where a path may begin and end inside other text. */
const before = String.raw`(?:(?<![\w.~/-])|(?<=://|(?:^|\s)-[A-Za-z]))`;
const after = String.raw`(?![\w-]|\.\w)`;

const ownHome = homedir().length > 1 ? `${escaped(homedir())}|` : '';
const homes = String.raw`(?:/mnt/\w|/var|/usr|/\w:?)?/(?:home|Users)/[^/\s'":]+|/root|[A-Za-z]:[\\/]+Users[\\/]+[^\\/\s'"]+`;
const homeFolder = new RegExp(`${before}(?:${ownHome}${homes})${after}`, 'g');

const mayHaveAbsolutePath = /(?<![\w.])\/|:\\|(?:^|\s)-[A-Za-z]\//;

/**
 * Where one conversation works, and what is remembered between its calls. It rewrites the paths of one machine so that
 * they mean the same on any other.
 */
export class Workspace {
  readonly root: string;
  readonly names: RepositoryNames;
  readonly calls = new Serials();
  readonly failures = new FailureSets();
  private readonly mentions?: RegExp;

  /**
   * `root` is the top folder of the repository on the machine where the agent ran. Where that is not known, a made-up
   * one keeps `cd web` apart from `cd /web`.
   */
  constructor(root = '/unrecorded-root') {
    this.root = resolveIn('/', portable(root));
    this.names = new RepositoryNames(root);
    if (this.root !== '/')
      this.mentions = new RegExp(`${before}${escaped(root.replace(/(?<=.)\/$/, ''))}(?:([/\\\\])|${after})`, 'g');
  }

  /** From the root, or undefined for a path outside it. `folder` is absolute. */
  relative(path: string, folder = this.root): string | undefined {
    const full = resolveIn(folder, portable(path));
    if (full === this.root) return '.';
    if (this.root === '/') return path.startsWith('/') || !full.startsWith('/') ? undefined : full.slice(1);
    return full.startsWith(this.root) && full[this.root.length] === '/' ? full.slice(this.root.length + 1) : undefined;
  }

  /** Text in which the root is a path from `folder`, and any home folder is `~`. */
  localise(text: string, folder = this.root): string {
    if (!mayHaveAbsolutePath.test(text)) return text;
    const local = this.mentions
      ? text.replace(this.mentions, (_, slash?: string) => {
          if (folder === this.root) return slash ? '' : '.';
          const root = this.relative(folder) === undefined ? '$REPO' : posix.relative(folder, this.root);
          return slash ? `${root}/` : root;
        })
      : text;
    return local.replace(homeFolder, '~');
  }
}
