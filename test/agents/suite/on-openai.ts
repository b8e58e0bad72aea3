// The drivers of the agents that have many providers, on OpenAI's.
import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import { opencode } from '../opencode/driver';
import { pi } from '../pi/driver';
import type { Driver } from './driver';

export const opencodeOnOpenAi: Driver = {
  ...opencode,
  configure(place) {
    const env = opencode.configure(place);
    const provider = { openai: { options: { baseURL: `${place.modelUrl}/v1`, apiKey: 'dummy' } } };
    writeWhole(
      join(place.home, '.config/opencode/opencode.json'),
      JSON.stringify({ model: 'openai/gpt-5.5', provider }),
    );
    return env;
  },
};

export const piOnOpenAi: Driver = {
  ...pi,
  configure(place) {
    const env = pi.configure(place);
    const providers = { openai: { baseUrl: `${place.modelUrl}/v1` } };
    writeWhole(join(place.home, '.pi/agent/models.json'), JSON.stringify({ providers }));
    return { ...env, OPENAI_API_KEY: 'dummy' };
  },
};
