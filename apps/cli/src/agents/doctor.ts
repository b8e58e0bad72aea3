import type { Finding } from '@economizer/adapter/agents/agent';
import { checkAgents } from '@economizer/adapter/doctor/agents';
import { checkService } from '@economizer/adapter/doctor/service';
import { loopPrompt } from '@economizer/loops/prompt';
import { modelConfigOf } from '@economizer/models/config';
import { proposerPrompt } from '@economizer/skills/model/prompt';
import { relevancePrompt } from '@economizer/tools/relevance/prompt';
import { type JsonOption, report } from '../terminal/report';
import { findingLine } from './finding.view';

async function checkModel(): Promise<Finding[]> {
  const config = modelConfigOf(process.env);
  if (!config)
    return [{ level: 'ok', detail: 'ECONOMIZER_MODEL is not set here, so no model was checked. None is needed.' }];
  const [{ checkPrompts }, { ModelClient }] = await Promise.all([
    import('@economizer/models/check'),
    import('@economizer/models/client'),
  ]);
  const checks = await checkPrompts(new ModelClient(config), [proposerPrompt, relevancePrompt, loopPrompt]);
  return checks.map(({ purpose, ok, detail }) => ({ level: ok ? 'ok' : 'problem', detail: `${purpose}: ${detail}` }));
}

export async function doctor(options: JsonOption): Promise<void> {
  const checks = [checkService(process.env, process.cwd()), checkAgents(process.env), checkModel()];
  const failed = (error: unknown): Finding[] => [{ level: 'problem', detail: (error as Error).message }];
  const findings = (await Promise.all(checks.map((check) => check.catch(failed)))).flat();
  const ok = findings.every(({ level }) => level !== 'problem');
  report(options, { ok, findings }, () => findings.map(findingLine).join('\n'));
  if (!ok) process.exitCode = 1;
}
