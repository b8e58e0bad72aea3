import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { changedAt, folderIn, namesIn, readText } from '../../files';
import type { Env } from '../../options';

export const configFolder = (env: Env): string => folderIn(env, 'CLAUDE_CONFIG_DIR', '.claude');

/** Claude Code names a project's folder for its path, cut to this many characters and then hashed. */
const slugChars = 200;

export function projectFolders(env: Env, cwd: string): string[] {
  const projects = join(configFolder(env), 'projects');
  const slug = cwd.normalize().replace(/[^a-zA-Z0-9]/g, '-');
  const names =
    slug.length > slugChars ? namesIn(projects).filter((name) => name.startsWith(slug.slice(0, slugChars))) : [slug];
  return names.map((name) => join(projects, name));
}

/** The one that `--continue` takes up. */
export function latestConversation(env: Env, cwd: string): string | undefined {
  const found = projectFolders(env, cwd).flatMap((folder) =>
    namesIn(folder)
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => ({ id: name.slice(0, -'.jsonl'.length), at: changedAt(join(folder, name)) })),
  );
  return found.sort((a, b) => b.at - a.at)[0]?.id;
}

export function transcriptOf(env: Env, cwd: string, conversation: string): string | undefined {
  return projectFolders(env, cwd)
    .map((folder) => join(folder, `${conversation}.jsonl`))
    .find((file) => existsSync(file));
}

/** Whether the model has answered in this transcript. */
export function hasReply(transcript: string): boolean {
  return readText(transcript)?.includes('"type":"assistant"') ?? false;
}
