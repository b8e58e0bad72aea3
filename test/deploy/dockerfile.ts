import { execFileSync, execSync } from 'node:child_process';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { projectRoot } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { node24Folder, npmSettings } from '../package/npm';

export interface Stage {
  /** Stands for /app. */
  folder: string;
  env: Record<string, string>;
  user?: string;
  command?: string[];
}

/** The files that git would commit, which is what a checkout gives a build. */
function buildContext(): string {
  const context = scratchFolder();
  const listed = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], {
    cwd: projectRoot,
    encoding: 'utf8',
  });
  for (const file of listed.split('\0').filter(Boolean)) cpSync(join(projectRoot, file), join(context, file));
  return context;
}

/** Carries out a Dockerfile's steps in a scratch folder for each stage, with the images' version of Node. Gives the last. */
export function buildWithoutEngine(dockerfile: string): Stage {
  const sources = new Map([['context', buildContext()]]);
  let stage!: Stage;
  const steps: Record<string, (words: string[]) => unknown> = {
    FROM([image, , name = '']) {
      expect(image).toBe('node:24-bookworm-slim');
      const prefix = scratchFolder();
      const env = { PATH: `${prefix}/bin:${node24Folder()}:/usr/bin:/bin`, npm_config_prefix: prefix };
      stage = { folder: scratchFolder(), env };
      sources.set(name, stage.folder);
    },
    WORKDIR: (words) => expect(words).toEqual(['/app']),
    COPY(words) {
      const from = words[0]!.startsWith('--from=') ? words.shift()!.slice('--from='.length) : 'context';
      const target = join(stage.folder, words.pop()!);
      for (const source of words.map((word) => join(sources.get(from)!, word.replace(/^\/app\//, '')))) {
        const destination = statSync(source).isFile() ? join(target, basename(source)) : target;
        cpSync(source, destination, { recursive: true, verbatimSymlinks: true });
      }
    },
    RUN(words) {
      // The system's packages are this machine's own.
      if (words[0] === 'apt-get') return;
      const env = { ...npmSettings, ...stage.env, HOME: scratchFolder() };
      execSync(words.join(' '), { cwd: stage.folder, env, stdio: 'pipe' });
    },
    ENV(words) {
      for (const [name = '', value = ''] of words.map((word) => word.split('='))) {
        stage.env[name] = value.replace('/app', stage.folder).replace('$PATH', stage.env.PATH);
      }
    },
    USER: ([user]) => (stage.user = user),
    EXPOSE: () => undefined,
    CMD: (words) => (stage.command = JSON.parse(words.join(' '))),
  };
  for (const line of readFileSync(join(projectRoot, dockerfile), 'utf8').match(/^[^#\n].*/gm) ?? []) {
    const [instruction = '', ...words] = line.split(' ');
    const step = steps[instruction];
    if (!step) throw new Error(`Teach this script the step: ${line}`);
    step(words);
  }
  return stage;
}
