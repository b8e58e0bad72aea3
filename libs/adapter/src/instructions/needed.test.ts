import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/harness/scratch';
import { writeWhole } from '../files';
import { keepingNeeded } from './needed';

const asks = 'Tell the pager server when you are done.';
const tool = 'mcp__pager__notify';

function place(files: Record<string, string>) {
  const top = scratchFolder();
  const root = join(top, 'repo');
  mkdirSync(root);
  for (const [name, text] of Object.entries(files)) writeWhole(join(root, name.replace('~', '../home')), text);
  const env = { HOME: join(top, 'home'), PATH: process.env.PATH };
  const keeps = (agent: string, args: string[] = []) =>
    keepingNeeded(
      { agent, args, cwd: root, mode: 'headless', isNew: true, chosen: true, levers: [], keeps: () => false },
      env,
      root,
    );
  return { root, env, keeps };
}

it.each([
  ...[
    'CLAUDE.md',
    'CLAUDE.local.md',
    '../CLAUDE.md',
    'src/pay/CLAUDE.md',
    '.claude/CLAUDE.md',
    '.claude/rules/pay/a.md',
  ]
    .concat('web/.claude/rules/a.md', '~/.claude/CLAUDE.md', '~/.claude/rules/a.md', 'AGENTS.md')
    .map((file) => ['claude-code', file]),
  ...['AGENTS.md', 'src/AGENTS.override.md', '~/.codex/AGENTS.md'].map((file) => ['codex', file]),
  ...[
    '.github/copilot-instructions.md',
    '.github/instructions/a.instructions.md',
    '~/.copilot/copilot-instructions.md',
    'GEMINI.md',
  ].map((file) => ['copilot', file]),
  ...['GEMINI.md', '~/.gemini/GEMINI.md', '~/.gemini/extensions/pay/GEMINI.md'].map((file) => ['gemini', file]),
  ...['AGENTS.md', '~/.config/opencode/AGENTS.md', '~/.claude/CLAUDE.md'].map((file) => ['opencode', file]),
  ...['CLAUDE.md', '.pi/APPEND_SYSTEM.md', '~/.pi/agent/AGENTS.md'].map((file) => ['pi', file]),
])('reads for %s: %s', async (agent, file) => {
  expect((await place({ [file]: `\uFEFF${asks}\r\n` }).keeps(agent))(tool)).toBe(true);
});

it.each<[string, string, Record<string, string>, string[]?]>([
  [
    'claude-code',
    'imports',
    { 'CLAUDE.md': 'See @docs/a.md.', 'docs/a.md': '@../CLAUDE.md @~/my\\ rules.txt', '~/my rules.txt': asks },
  ],
  ['claude-code', 'a file that a flag names', { 'p.txt': asks }, ['--append-system-prompt-file', 'p.txt']],
  ['claude-code', 'an added folder', { '../other/CLAUDE.md': asks }, ['--add-dir', '../other']],
  ['codex', 'a link', { 'AGENTS.md': 'Follow [the rules](docs/pay.md).', 'docs/pay.md': asks }],
  ['codex', 'its settings', { '~/.codex/config.toml': `developer_instructions = "${asks}"` }],
  ['codex', 'another file name', { '~/.codex/config.toml': 'project_doc_fallback_filenames = ["TEAM"]', TEAM: asks }],
  [
    'gemini',
    'another file name',
    { '.gemini/settings.json': '// Ours\n{"context":{"fileName":["T.md"]}}', 'a/T.md': asks },
  ],
  [
    'opencode',
    'a pattern',
    { 'opencode.json': '{"instructions":["packages/*/rules.txt"]}', 'packages/a/rules.txt': asks },
  ],
])('follows for %s: %s', async (agent, _, files, args = []) => {
  expect((await place(files).keeps(agent, args))(tool)).toBe(true);
});

it("leaves out other agents' files, packages, and definitions that nothing names", async () => {
  const files = [
    'GEMINI.md',
    'README.md',
    'node_modules/a/CLAUDE.md',
    '.claude/skills/pay/SKILL.md',
    '.claude/agents/auditor.md',
  ];
  const keeps = await place({
    ...Object.fromEntries(files.map((file) => [file, asks])),
    'CLAUDE.md': 'Be brief.',
  }).keeps('claude-code');
  expect([tool, 'Skill', 'Agent'].filter(keeps)).toEqual([]);
});

it('knows a skill and a subagent by name alone, and what they need in turn', async () => {
  const keeps = await place({
    'CLAUDE.md': 'Bei Zahlungen immer pay-rules laden.',
    '.claude/skills/pay-rules/SKILL.md': 'Danach: Prüfer.',
    '~/.claude/agents/a.md': `---\r\nname: prüfer\r\ntools: Read, ${tool}\r\n---\r\n`,
  }).keeps('claude-code');
  expect(['Skill', 'Agent', tool, 'Workflow'].filter(keeps)).toEqual(['Skill', 'Agent', tool]);
});

it('takes a description that insists on its use for an instruction', async () => {
  const keeps = await place({ '.claude/agents/a.md': '---\ndescription: Use PROACTIVELY after edits.\n---' }).keeps(
    'claude-code',
  );
  expect(['Skill', 'Agent'].filter(keeps)).toEqual(['Agent']);
});

it('finds tracked instructions deep in a large repository, and does not wait for an imported pipe', async () => {
  const { root, env, keeps } = place({ 'CLAUDE.md': '@pipe', 'z/y/x/CLAUDE.md': asks });
  for (let at = 0; at < 600; at++) mkdirSync(join(root, `part-${at}`));
  execFileSync('sh', ['-c', 'git init -q && git add z && mkfifo pipe'], { cwd: root, env });
  expect((await keeps('claude-code'))(tool)).toBe(true);
});
