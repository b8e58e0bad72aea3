// Drivers for other providers and models than the usual ones.
import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import { gemini, settings } from '../gemini/driver';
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

/** With no model chosen, as are the next two. */
export const opencodeByDefault: Driver = {
  ...opencode,
  configure(place) {
    const env = opencode.configure(place);
    const provider = { anthropic: { options: { baseURL: `${place.modelUrl}/v1`, apiKey: 'dummy' } } };
    writeWhole(join(place.home, '.config/opencode/opencode.json'), JSON.stringify({ provider }));
    return env;
  },
};

export const piByDefault: Driver = {
  ...pi,
  configure(place) {
    const env = pi.configure(place);
    const providers = { anthropic: { baseUrl: place.modelUrl } };
    writeWhole(join(place.home, '.pi/agent/models.json'), JSON.stringify({ providers }));
    return { ...env, ANTHROPIC_API_KEY: 'dummy' };
  },
};

export const geminiByDefault: Driver = {
  ...gemini,
  configure(place) {
    const env = gemini.configure(place);
    writeWhole(join(place.home, '.gemini/settings.json'), JSON.stringify({ ...settings, model: undefined }));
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
