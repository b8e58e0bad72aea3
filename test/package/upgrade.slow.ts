import { claude } from '../agents/claude-code/driver';
import { codex } from '../agents/codex/driver';
import { copilot } from '../agents/copilot/driver';
import { gemini } from '../agents/gemini/driver';
import { opencode } from '../agents/opencode/driver';
import { pi } from '../agents/pi/driver';
import { useStage } from '../agents/suite/stage';
import { buildAdapter } from './adapter-package';
import { expectHooksToSurvive } from './upgrade';

const stage = useStage(claude);
let folder: string;
beforeAll(() => void (folder = buildAdapter()));

it.each([codex, copilot, gemini, opencode, pi])(
  "$agent's hooks survive an upgrade of the package and of Node",
  (driver) => expectHooksToSurvive(stage, driver, folder),
);
