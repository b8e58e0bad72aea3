import { behavesAsAnAgent } from '../suite/behaviours';
import { behavesWhenInstalled } from '../suite/installs';
import { opencode } from './driver';

describe('OpenCode', () => {
  const stage = behavesAsAnAgent(opencode);
  behavesWhenInstalled(opencode, stage, { masks: true });
});
