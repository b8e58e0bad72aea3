// Node loads this into Gemini CLI, by NODE_OPTIONS, for a run on the flex tier. No flag or hook can ask for a tier, and
// a setting would hold for every run and could not fall back.
import { connectToHost } from '../../host/plugin-client';
import { geminiApi, useFlex } from '../../host/plugin-flex';

const option = `--import=${import.meta.url}`;
const { env, execArgv } = process;
// Gemini CLI starts itself again with its own Node options. The commands that it runs are not to load this.
if (!execArgv.includes(option)) execArgv.push(option);
env.NODE_OPTIONS = env.NODE_OPTIONS?.replace(option, '').trim() ?? '';
if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;

const ask = connectToHost('gemini', [], import.meta.url);
if (ask) useFlex(geminiApi, ask);
