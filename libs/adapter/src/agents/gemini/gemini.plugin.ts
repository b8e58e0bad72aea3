// Node loads this into Gemini CLI, by NODE_OPTIONS, for the levers that its address names. No flag or hook can ask for a
// tier or an effort, and a setting would hold for every run and could not fall back.
import { connectToHost } from '../../host/plugin-client';
import { lowerEffort } from '../../host/plugin-effort';
import { interceptRequests } from '../../host/plugin-fetch';
import { geminiApi, useFlex } from '../../host/plugin-flex';

const option = `--import=${import.meta.url}`;
const { env, execArgv } = process;
// Gemini CLI starts itself again with its own Node options. The commands that it runs are not to load this.
if (!execArgv.includes(option)) execArgv.push(option);
env.NODE_OPTIONS = env.NODE_OPTIONS?.replace(option, '').trim() ?? '';
if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;

const ask = connectToHost('gemini', [], import.meta.url);
const { searchParams } = new URL(import.meta.url);
const [levers, effortLevers] = [searchParams.getAll('lever'), searchParams.getAll('effort')];
if (ask && levers.includes('flex')) useFlex(geminiApi, ask);
if (ask && effortLevers.length > 0) {
  interceptRequests(async ({ url, body, send }) => {
    // The requests beside the task, such as for routing, are not streamed.
    const lever = url.includes(':streamGenerateContent') && (await lowerEffort(body, effortLevers, ask));
    if (!lever) return undefined;
    const response = await send(body);
    if (response.status !== 400 || !/thinking/i.test(await response.clone().text())) return response;
    await ask(`${lever}.skipped`, {});
    return undefined;
  });
}
