import { homedir } from 'node:os';
import { posix } from 'node:path';
import { resolveIn } from '../shell/line';

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Where a path may begin and end inside other text. */
const before = String.raw`(?:(?<![\w.~/-])|(?<=://|(?:^|\s)-[A-Za-z]))`;
const after = String.raw`(?![\w-]|\.\w)`;

const ownHome = homedir().length > 1 ? `${escaped(homedir())}|` : '';
const homes = String.raw`(?:/mnt/\w|/var|/usr|/\w)?/(?:home|Users)/[^/\s'":]+|/root|[A-Za-z]:[\\/]+Users[\\/]+[^\\/\s'"]+`;
const homeFolder = new RegExp(`${before}(?:${ownHome}${homes})${after}`, 'g');
/** Folders that tools name after the user or the user's home. */
const namedForUser = /(\/-(?:home|Users)-|\/pytest-of-)[^/\s'"]+/g;

const mayHaveAbsolutePath = /(?<![\w.])\/|:\\|(?:^|\s)-[A-Za-z]\/|\/(?:-|pytest-of)/;

/** Windows paths become `/C:/folder`, so that one set of rules serves all. */
export function portable(path: string): string {
  return /^[A-Za-z]:[\\/]/.test(path) ? `/${path.replaceAll('\\', '/')}` : path;
}

/** Rewrites the paths of one machine so that they mean the same on any other, and name nobody. */
export class Workspace {
  readonly root: string;
  private readonly mentions?: RegExp;

  /**
   * `root` is the top folder of the repository on the machine where the agent ran. Where that is not known, a made-up
   * one keeps `cd web` apart from `cd /web`.
   */
  constructor(root = '/unrecorded-root') {
    this.root = resolveIn('/', portable(root));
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
    return local.replace(homeFolder, '~').replace(namedForUser, '$1user');
  }
}
