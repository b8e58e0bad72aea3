import { modelConfigOf } from './config';

it('has no model unless one is named', () => {
  for (const env of [{}, { ECONOMIZER_MODEL: ' ' }, { ECONOMIZER_MODEL_KEY: 'k', ANTHROPIC_API_KEY: 'k' }]) {
    expect(modelConfigOf(env)).toBeUndefined();
  }
});

it("speaks Anthropic's API without a URL, and OpenAI's with one", () => {
  expect(modelConfigOf({ ECONOMIZER_MODEL: 'm', ECONOMIZER_MODEL_KEY: 'k\r\n' })).toEqual({
    model: 'm',
    api: 'anthropic',
    url: 'https://api.anthropic.com/v1',
    key: 'k',
    dailyUsd: 5,
    perMinute: 60,
  });
  const local = { ECONOMIZER_MODEL: 'm', ECONOMIZER_MODEL_URL: 'http://localhost:11434/v1' };
  expect(modelConfigOf(local)?.api).toBe('openai');
  expect(modelConfigOf({ ...local, ECONOMIZER_MODEL_API: 'Anthropic' })?.api).toBe('anthropic');
});

it('takes an empty variable as unset, and 0 as a cap', () => {
  const env = { ECONOMIZER_MODEL: 'm', ECONOMIZER_MODEL_KEY: 'k', ECONOMIZER_MODEL_URL: '' };
  expect(modelConfigOf({ ...env, ECONOMIZER_MODEL_DAILY_USD: '' })?.dailyUsd).toBe(5);
  expect(modelConfigOf({ ...env, ECONOMIZER_MODEL_DAILY_USD: '0' })?.dailyUsd).toBe(0);
});

it.each([
  [{ ANTHROPIC_API_KEY: 'not ours' }, 'ECONOMIZER_MODEL_KEY'],
  [{ ECONOMIZER_MODEL_API: 'openai', ECONOMIZER_MODEL_KEY: 'k' }, 'ECONOMIZER_MODEL_URL'],
  [{ ECONOMIZER_MODEL_URL: 'localhost:11434' }, 'ECONOMIZER_MODEL_URL: must be an http'],
  [{ ECONOMIZER_MODEL_API: 'gemini' }, 'ECONOMIZER_MODEL_API: must be'],
  [{ ECONOMIZER_MODEL_DAILY_USD: '$5' }, 'ECONOMIZER_MODEL_DAILY_USD: must be a number'],
  [{ ECONOMIZER_MODEL_PER_MINUTE: '0' }, 'ECONOMIZER_MODEL_PER_MINUTE'],
])('names the variable to mend for %j', (env, message) => {
  expect(() => modelConfigOf({ ECONOMIZER_MODEL: 'm', ...env })).toThrow(message);
});
