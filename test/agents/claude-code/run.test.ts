import { behavesAsAnAgent } from '../suite/behaviours';
import { claude } from './driver';

describe('Claude Code through run', () => {
  behavesAsAnAgent(claude);
});
