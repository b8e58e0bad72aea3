import { fetchThroughProxies } from '@economizer/network/fetch';
import { description, version } from '../../../package.json';
import { registerAgents } from './agents/agents.command';
import { registerConversations } from './conversations/conversations.command';
import { registerBudget } from './budgets/budget.command';
import { registerDashboard } from './dashboard/dashboard.command';
import { registerDemo } from './demo/demo.command';
import { registerImport } from './import/import.command';
import { registerPlan } from './plan/plan.command';
import { registerReplay } from './replay/replay.command';
import { registerSavings } from './savings/savings.command';
import { registerSkills } from './skills/skills.command';
import { CliCommand } from './terminal/command';
import { registerTools } from './tools/tools.command';
import { registerMinify } from './minify/minify.command';
import { registerServe } from './serve/serve.command';
import { registerAlias } from './admin/alias.command';
import { registerConfig } from './admin/config.command';
import { registerPause } from './admin/pause.command';
import { registerToken } from './admin/token.command';
import { registerPolicy } from './policy/policy.command';
import { registerOperations } from './admin/operations.command';
import { registerData } from './data/data.command';
import { registerLogin } from './login/login.command';
import { exitWith } from './terminal/failure';
import { refuseUnknownCommand } from './terminal/options';

const program = new CliCommand('economizer')
  .description(description)
  .version(version)
  .showHelpAfterError('(see --help)')
  .examples({
    demo: 'See the dashboard, on a synthetic history',
    replay: 'What it would have saved on your own past sessions',
    serve: 'Start the service, which the next command needs',
    'install claude-code': 'Apply and learn policies in every session of an agent',
  });

// A command file imports its work only when it runs, so that every command starts quickly.
for (const register of [
  registerDemo,
  registerServe,
  registerDashboard,
  registerImport,
  registerReplay,
  registerPlan,
  registerAgents,
  registerPolicy,
  registerSkills,
  registerTools,
  registerSavings,
  registerBudget,
  registerConversations,
  registerConfig,
  registerPause,
  registerAlias,
  registerLogin,
  registerToken,
  registerData,
  registerOperations,
  registerMinify,
])
  register(program);
for (const group of program.commands) group.hook('preSubcommand', refuseUnknownCommand);

// A reader that closes the pipe early, as `head` does, has all it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  error.code === 'EPIPE' ? process.exit() : exitWith(error),
);
fetchThroughProxies();
program.parseAsync().catch(exitWith);
