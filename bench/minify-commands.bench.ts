import { execFileSync, type SpawnSyncOptions } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SourceFile } from '@economizer/minify/api';
import { largestPatchedFile } from '@economizer/minify/patch/patch';
import { cliPath } from '../test/harness/cli';
import { scratchFolder } from '../test/harness/scratch';
import { type Benchmark, type Figure, percentile } from './benchmark';
import { debianPython, megabytes, otherReleases, pythonWithMinifier, repomix, sourcesIn } from './minify/inputs';

/** A Node program's wall time, its processor time and its peak memory, threads and children included. */
function usageOf(args: string[], options: SpawnSyncOptions = {}): { wall: number; cpu: number; megabytes: number } {
  const script = `import resource, subprocess, sys, time
start = time.time()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.time() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)`;
  const output = execFileSync(pythonWithMinifier(), ['-c', script, process.execPath, ...args], {
    ...options,
    stdio: 'pipe',
  });
  const [wall = NaN, cpu = NaN, megabytes = NaN] = output.toString().split(' ').map(Number);
  return { wall, cpu, megabytes };
}

/** The same files for both, in turns; the median of three. Repomix starts each time without its cache of token counts. */
function againstRepomix(name: string, files: SourceFile[]): Figure[] {
  const cwd = scratchFolder();
  for (const { path, text } of files) {
    mkdirSync(dirname(join(cwd, 'src', path)), { recursive: true });
    writeFileSync(join(cwd, 'src', path), text);
  }
  const run = (...args: string[]) => usageOf(args, { cwd, env: { HOME: cwd, TMPDIR: scratchFolder() } });
  const rounds = Array.from({ length: 3 }, () => ({
    repomix: run(repomix(), 'src', '--remove-comments', '--no-default-patterns'),
    'minify DIR': run(cliPath, 'minify', 'src'),
    'minify DIR --report': run(cliPath, 'minify', 'src', '--report'),
  }));
  return (['minify DIR', 'minify DIR --report'] as const).flatMap((command) =>
    (['wall', 'cpu'] as const).map((time) => {
      const median = (program: typeof command | 'repomix'): number =>
        percentile(
          rounds.map((round) => round[program][time]),
          0.5,
        );
      return {
        what: `${command}, ${name}, ${megabytes(files).toFixed(1)} MB, ${time}`,
        value: median(command),
        unit: 's',
        baseline: { what: 'Repomix', value: median('repomix') },
        mustReach: command === 'minify DIR' && time === 'wall' ? { atMost: 1 } : undefined,
      };
    }),
  );
}

/** Code as dense as it gets, in a file just under the limit for patching. */
function patchMemory(): Figure {
  const cwd = scratchFolder();
  const line = 'function f(a,b){return a+b*1};';
  writeFileSync(join(cwd, 'a.js'), `${line.repeat((largestPatchedFile - 20) / line.length)}\nlast = 1\n`);
  const input = 'a.js\n<<<<<<< SEARCH\nlast=1\n=======\nlast=2\n>>>>>>> REPLACE\n';
  const { megabytes: value } = usageOf([cliPath, 'patch'], { cwd, input });
  return { what: 'patching dense code at the size limit', value, unit: 'MB', mustReach: { atMost: 1000 } };
}

function run(): Promise<Figure[]> {
  return Promise.resolve([
    ...againstRepomix('django', sourcesIn(debianPython('django'), '.py')),
    ...otherReleases.flatMap(({ name, newer, extension }) => againstRepomix(name, sourcesIn(newer(), extension))),
    patchMemory(),
  ]);
}

export default { onRequest: true, run } satisfies Benchmark;
