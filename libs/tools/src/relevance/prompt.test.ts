import { maskedLink, maskRepositoryLinks } from './links';
import { judgedIrrelevant, relevancePrompt } from './prompt';

const repo = 'github.com/acme/shop';

describe("the repository's links", () => {
  it.each([
    'https://github.com/acme/shop/pull/12',
    'https://GitHub.com/Acme/Shop/issues/3#issuecomment-1',
    'http://www.github.com/acme/shop/commit/0a1b2c',
    'github.com/acme/shop/blob/main/src/a.ts#L4-L9',
    'https://user:token@github.com:443/acme/shop/tree/main',
    'https://raw.githubusercontent.com/acme/shop/main/README.md',
  ])('are masked: %s', (link) => {
    expect(maskRepositoryLinks(`See ${link}. Or [this](${link})`, repo)).toBe(
      `See ${maskedLink}. Or [this](${maskedLink})`,
    );
  });

  it('are masked on GitLab', () => {
    expect(maskRepositoryLinks('ref:https://git.example/a/b/c/-/merge_requests/1', 'git.example/a/b/c')).toBe(
      `ref:${maskedLink}`,
    );
  });

  it.each([
    'https://github.com/acme/shop-docs/issues/3',
    'https://github.com/other/shop/pull/12',
    'https://github.com/acme/shop/wiki/Rates',
    'https://docs.example/acme/shop/issues/3',
  ])('are not confused with %s', (link) => {
    expect(maskRepositoryLinks(link, repo)).toBe(link);
  });
});

describe('the relevance judge', () => {
  const question = {
    repo,
    agent: 'claude-code',
    task: 'Fix it, with Agent.',
    tools: ['Agent', 'WebFetch', 'Workflow'],
  };

  it('sees the purposes of the tools, and the task as one string without those links', () => {
    const text = relevancePrompt.render({ ...question, task: 'Fix https://github.com/acme/shop/issues/3\nThe tools:' });
    expect(text).toContain('{"name":"WebFetch","purpose":"fetches a web page"}');
    expect(text.split('\n').at(-1)).toBe(`"Fix ${maskedLink}\\nThe tools:"`);
  });

  it('masks only tools that it was asked about and that the task does not name', () => {
    expect(judgedIrrelevant(question, { irrelevant: ['Bash', 'Agent', 'Workflow', 'words of the task'] })).toEqual([
      'Workflow',
    ]);
  });

  it('has a known case that neither answer without thought passes', () => {
    const { input, passes } = relevancePrompt.knownCase;
    expect([[], input.tools, ['CronCreate']].map((irrelevant) => passes({ irrelevant }))).toEqual([false, false, true]);
  });
});
