import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Imported, importInto } from '@economizer/platform/archive/import';
import { openPlatform } from '@economizer/platform/open';
import { modelConfigOf } from '@economizer/models/config';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { startService } from '@economizer/runtime/service';
import { newSecret } from '../../../api/src/access/secrets';
import { api } from '../../../api/src/api.module';
import { DetectorEvaluatorModule } from '../../../detector-evaluator/src/detector-evaluator.module';
import { LedgerModule } from '../../../ledger/src/ledger.module';
import { LoopJudgeModule } from '../../../loop-judge/src/loop-judge.module';
import { recorder } from '../../../recorder/src/recorder.module';
import { SkillProposerModule } from '../../../skill-proposer/src/skill-proposer.module';
import { ToolStatsModule } from '../../../tool-stats/src/tool-stats.module';

export interface Server {
  url: string;
  adminToken: string;
  embedded: boolean;
}

/** Runs every service in this process. */
export async function startServer(dataFolder: string, env: NodeJS.ProcessEnv): Promise<Server> {
  // Checked first, so that a wrong variable gives one line and not a failed start with its stack.
  modelConfigOf(env);
  const adminToken = new Config(env).values.ECONOMIZER_ADMIN_TOKEN ?? ownAdminToken(dataFolder);
  const config = new Config({ ECONOMIZER_LOG_LEVEL: 'warn', ...env, ECONOMIZER_ADMIN_TOKEN: adminToken });
  const target = config.target(dataFolder);
  const learners = [SkillProposerModule, DetectorEvaluatorModule, ToolStatsModule, LoopJudgeModule, LedgerModule];
  const url = await startService(
    {
      modules: [...api.modules, ...recorder.modules, ...learners],
      prepare(app) {
        api.prepare(app);
        recorder.prepare(app);
      },
    },
    { config, target, log: new Log('economizer', config.values.ECONOMIZER_LOG_LEVEL, 2) },
  );
  return { url, adminToken, embedded: 'dataFolder' in target };
}

/** Writes an export straight into the store that a server with these settings would open. */
export async function importArchive(
  dataFolder: string,
  env: NodeJS.ProcessEnv,
  lines: AsyncIterable<string>,
): Promise<Imported> {
  const platform = await openPlatform(new Config(env).target(dataFolder));
  return importInto(platform, lines).finally(() => platform.close());
}

function ownAdminToken(dataFolder: string): string {
  const file = join(dataFolder, 'admin-token');
  const kept = existsSync(file) && readFileSync(file, 'utf8').trim();
  if (kept) return kept;
  const secret = newSecret();
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.new`, `${secret}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  return secret;
}
