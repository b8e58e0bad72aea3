import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { encodingOf } from '../readers/file';
import { openCodeDatabase } from '../readers/opencode-database';

/** A file that was left out, or read only in part. */
export interface FileProblem {
  file: string;
  reason: string;
}

export interface FoundFile {
  path: string;
  bytes: number;
}

interface Found {
  files: FoundFile[];
  skipped: FileProblem[];
}

const transcriptName = /\.(?:jsonl?|ndjson|traj)(?:\.zst)?$/i;
/** What agents and benchmarks keep beside their transcripts. */
const companions = /\.(?:meta|labels)\.json$|^sessions-index\.json$|^\._|^(?:\.git|node_modules|tool-results)$/;

const causes = new Map([
  ['ENOENT', 'does not exist'],
  ['EACCES', 'may not be read by this user'],
  ['EISDIR', 'is a folder'],
]);

export function whyUnreadable(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return causes.get(code) ?? `could not be read (${message})`;
}

/** A lock, a permission or a fault of the disk can pass while the file stays as it is. */
export const mayBeReadLater = ({ reason }: FileProblem): boolean => /^(?:may|could) not be read/.test(reason);

/** The JSON in a file that a person saved, with or without a byte order mark. */
export function savedJson(file: string): unknown {
  const bytes = readFileSync(file);
  return JSON.parse(new TextDecoder(encodingOf(bytes)).decode(bytes));
}

function subfolders(parent: string, child: string): string[] {
  return existsSync(parent) ? readdirSync(parent).map((each) => join(parent, each, child)) : [];
}

/** Where the agents keep their transcripts for this user, whether or not those places exist. */
function ownHistory(): string[] {
  const home = (variable: string, ...otherwise: string[]): string =>
    process.env[variable]?.trim() ? process.env[variable] : join(homedir(), ...otherwise);
  return [
    join(home('CLAUDE_CONFIG_DIR', '.claude'), 'projects'),
    join(home('XDG_CONFIG_HOME', '.config'), 'claude', 'projects'),
    join(home('CODEX_HOME', '.codex'), 'sessions'),
    join(home('CODEX_HOME', '.codex'), 'archived_sessions'),
    ...subfolders(join(home('COPILOT_HOME', '.copilot'), 'session-state'), 'events.jsonl'),
    ...subfolders(join(home('GEMINI_CLI_HOME'), '.gemini', 'tmp'), 'chats'),
    join(home('XDG_DATA_HOME', '.local', 'share'), 'opencode', 'opencode.db'),
    join(home('PI_CODING_AGENT_DIR', '.pi', 'agent'), 'sessions'),
  ];
}

/** The files at and below `paths`, each once; with no paths, those in the agents' own history folders. */
export function findFiles(paths: readonly string[]): Found {
  const found: Found = { files: [], skipped: [] };
  const seen = new Set<string>();

  function visit(path: string, isNamed: boolean): void {
    try {
      const stats = statSync(path);
      if (seen.size === seen.add(realpathSync.native(path)).size) return;
      if (stats.isDirectory()) {
        for (const entry of readdirSync(path).sort()) if (!companions.test(entry)) visit(join(path, entry), false);
      } else if (stats.isFile() && (isNamed || transcriptName.test(path) || openCodeDatabase.test(basename(path)))) {
        found.files.push({ path, bytes: stats.size });
        // Claude Code keeps a conversation's subagents in a folder of the same name.
        const subagents = join(path.replace(/\.jsonl$/, ''), 'subagents');
        if (isNamed && existsSync(subagents)) visit(subagents, false);
      } else if (isNamed) found.skipped.push({ file: path, reason: 'is no file or folder; save it to a file first' });
    } catch (error) {
      found.skipped.push({ file: path, reason: whyUnreadable(error) });
    }
  }

  for (const path of paths.length > 0 ? paths : ownHistory().filter(existsSync)) visit(path, true);
  return found;
}
