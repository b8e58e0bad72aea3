import { behavesAsAnAgent } from '../suite/behaviours';
import { behavesWhenInstalled } from '../suite/installs';
import { pi } from './driver';

describe('pi', () => {
  const stage = behavesAsAnAgent(pi);
  behavesWhenInstalled(pi, stage, { masks: false });
});
