import { behavesAsAnAgent } from '../suite/behaviours';
import { behavesWhenInstalled } from '../suite/installs';
import { gemini } from './driver';

describe('Gemini CLI', () => {
  const stage = behavesAsAnAgent(gemini);
  behavesWhenInstalled(gemini, stage, { masks: false });
});
