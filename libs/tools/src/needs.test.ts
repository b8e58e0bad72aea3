import { defaultCatalog, knownTool } from './agents/known';
import { neededBy } from './needs';

/** Of the agent's own tools that could be masked. */
const needed = (agent: string, text: string) =>
  defaultCatalog(agent)
    .filter(({ name, deferred }) => !deferred && ['interactive', undefined].includes(knownTool(agent, name).role))
    .map(({ name }) => name)
    .filter(neededBy(agent, text));

const ordinary = `# CLAUDE.md
This file provides guidance to coding agents that work in this repository.
## Workflow
- Run \`npm test\` after each task. The SQL migrations are in db/, and \`/health\` must answer.
- Set the User-Agent header. Docs: https://example.com/docs`;

it.each(['claude-code', 'codex', 'copilot', 'gemini', 'opencode'])(
  'finds no need of %s in ordinary instructions',
  (agent) => {
    expect(needed(agent, ordinary)).toEqual([]);
  },
);

it.each([
  'Have a subagent review it.',
  'Have the payments-reviewer agent check the diff.',
  'A second agent must review the diff.',
  'Delegate research.',
  'Launch a security agent.',
  'Reviews go through the Task tool.',
  'The `auditor` agent signs off.',
  'USE SUB-AGENTS',
  'レビューにはサブエージェントを使う。',
  'Fais relire par un sous-agent.',
])('needs the subagent tools for "%s"', (text) => {
  expect(needed('claude-code', text)).toEqual(['Agent', 'ListAgents']);
  expect(needed('copilot', text)).toEqual(['task', 'read_agent', 'write_agent', 'list_agents']);
  expect(needed('gemini', text)).toEqual(['invoke_agent']);
  expect(needed('opencode', text)).toEqual(['task']);
  expect(needed('codex', text)).toContain('spawn_agent');
});

it.each([
  ['claude-code', 'Load the payments skill first.', ['Skill']],
  ['claude-code', 'Run `/security-review` before a commit.', ['Skill']],
  ['claude-code', 'Migrations go through the Workflow tool.', ['Workflow']],
  ['claude-code', 'End with ReportFindings.', ['ReportFindings']],
  ['claude-code', '最後に必ずReportFindingsを使う。', ['ReportFindings']],
  ['claude-code', '支付相关的修改先加载技能。', ['Skill']],
  ['gemini', 'Read https://example.com/api first.', ['web_fetch', 'google_web_search']],
  ['codex', 'Search the web for new versions; look at the screenshots.', ['web__run', 'view_image']],
  ['opencode', 'Keep a todo list, and prefer Grep.', ['todowrite', 'grep']],
])('%s needs for "%s": %j', (agent, text, tools) => {
  expect(needed(agent, text)).toEqual(tools);
});

it.each([
  ['claude-code', 'mcp__issue-desk__create_ticket'],
  ['claude-code', 'mcp__claude_ai_Issue_Desk__create_ticket'],
  ['gemini', 'mcp_issue_desk_create_ticket'],
  ['copilot', 'issue-desk-create_ticket'],
  ['opencode', 'issue-desk_create_ticket'],
])('%s needs %s where its server or its own name is named', (agent, tool) => {
  const texts = [
    'File bugs with the Issue-Desk MCP server.',
    'Call create_ticket.',
    `${tool}!`,
    'Write a ticket.',
    ordinary,
  ];
  expect(texts.map((text) => neededBy(agent, text)(tool))).toEqual([true, true, true, false, false]);
});
