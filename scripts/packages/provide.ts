import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installFolder, launcherFolder, type Program, programs, whyMissing } from './programs';
import { installFromConda } from './conda';
import { installFromDebian } from './debian';

const installers = { debian: installFromDebian, conda: installFromConda };

/** Installs those of the programs that are absent. One that cannot be had is reported, and the others go on. */
export function provide(needed: readonly Program[]): void {
  mkdirSync(launcherFolder, { recursive: true });
  for (const program of needed) {
    for (const source of programs[program].sources) {
      if (!whyMissing([program])) break;
      const { commands } = programs[program];
      const launcher = join(launcherFolder, commands.find((name) => name === basename(source.file)) ?? program);
      console.error(`Installing ${source.package} (${source.manager}) into .servers`);
      try {
        rmSync(launcher, { force: true });
        installers[source.manager](source, join(realpathSync(installFolder), program), launcher);
      } catch (error) {
        console.error(`  Not installed: ${(error as Error).message.trim().split('\n').slice(-3).join('\n  ')}`);
      }
    }
  }
}
