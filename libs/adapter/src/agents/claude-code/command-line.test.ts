import { openLevers } from '../../../../../test/agents/suite/open-levers';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/harness/scratch';
import { readCommandLine } from './command-line';

const home = scratchFolder();
const id = '0b5f1c5e-7f0e-4a53-9d0a-3f6b1f6c2a11';
const read = (args: string[], env = {}, cwd = home) =>
  readCommandLine({ args, cwd, env: { HOME: home, ANTHROPIC_API_KEY: 'k', ...env } });

it.each([
  [['-p', 'Fix it'], { mode: 'headless', task: 'Fix it', resumes: undefined }],
  [['--model', 'opus', '--allowedTools', 'Bash', 'Read', '-p', '--', '--odd task'], { task: '--odd task' }],
  [['-p', '--allowedTools', 'Bash', 'Read'], { task: undefined }],
  [['-p', '- first\n- second'], { task: '- first\n- second' }],
  [['-pr', id, 'More'], { mode: 'headless', task: 'More', resumes: { id }, conversation: id }],
  [[`--resume=${id}`, '--fork-session'], { resumes: { id }, conversation: expect.not.stringMatching(id) }],
  [['--resume'], { resumes: 'unknown', conversation: undefined }],
  [['--session-id', id], { resumes: undefined, conversation: id }],
])('reads %j', (args, meaning) => expect(read(args)).toMatchObject(meaning));

it.each([['--version'], ['mcp', 'list'], ['-p', 'x', '--help']])('leaves %j alone', (...args) =>
  expect(read(args)).toBeUndefined(),
);

it.each([
  [['-p', '/review'], 'Skill'],
  [['-p', 'Ask @agent-reviewer'], 'Agent'],
  [['-p', 'x', '--allowedTools', 'mcp__db'], 'mcp__db__query'],
  [['-p', '--input-format', 'stream-json'], 'Agent'],
])('given %j keeps %s', (args, tool) => {
  expect([read(args)!.keeps!(tool, read(args)!.task!), read(['-p', 'x'])!.keeps!(tool, 'x')]).toEqual([true, false]);
});

it('keeps the tools that a piped task implies', () => {
  const { keeps } = read(['-p'])!;
  expect([keeps!('Skill', '/review'), keeps!('Agent', 'Ask @agent-reviewer'), keeps!('Agent', 'x')]).toEqual([
    true,
    true,
    false,
  ]);
});

it('leaves the cache lifetime and the effort to a user who has set them, wherever that is', () => {
  const project = scratchFolder();
  mkdirSync(join(project, '.claude'));
  writeFileSync(
    join(project, '.claude/settings.local.json'),
    '\uFEFF{"effortLevel":"high","env":{"FORCE_PROMPT_CACHING_5M":"1"}}',
  );
  expect(openLevers('claude-code', read([])!)).toEqual(['cache', 'effort', 'concise', 'source-views']);
  expect(openLevers('claude-code', read([], {}, project)!)).toEqual(['concise', 'source-views']);
  expect(openLevers('claude-code', read(['--effort', 'high', '--settings', '{"promptCacheTtl":"5m"}'])!)).toEqual([
    'concise',
    'source-views',
  ]);
  expect(openLevers('claude-code', read([], { ENABLE_PROMPT_CACHING_1H: '1' })!)).toEqual([
    'effort',
    'concise',
    'source-views',
  ]);
  expect(openLevers('claude-code', read([], { ANTHROPIC_API_KEY: '' })!)).toEqual([
    'effort',
    'concise',
    'source-views',
  ]);
});
