import type { Mode } from '@economizer/contracts/names';
import type { CatalogTool } from '@economizer/contracts/trace';
import { defaultCatalog } from '@economizer/tools/agents/known';

/** Something that an agent gets wrong in a repository until it is told. */
export interface Pitfall {
  /** What it tries by habit, and the error that it gets. */
  habit: string;
  error: string;
  /** What works. */
  remedy: string[];
  /** The words in a skill that make it skip the habit. */
  hint: string;
  /** The share of tasks that meet it. */
  share: number;
}

/** A made-up repository. */
export interface Project {
  repo: string;
  team: string;
  agent: keyof typeof agents;
  /** Without it, the agent's usual one. */
  model?: string;
  tier?: 'priority';
  mode: Mode;
  actors: number;
  extension: string;
}

/** Its conversations are of one task each. */
export interface TaskProject extends Project {
  tasksPerDay: number;
  /** The first is how its tests are run. */
  pitfalls: [Pitfall, ...Pitfall[]];
}

/** People hold long conversations in it. */
export interface ConversationProject extends Project {
  conversationsPerDay: number;
  /** Whether its team turns on the preset `lean`. The others' savings are left for the plan. */
  takesLean: boolean;
}

/** A tool, with the share of tasks that call it if it is offered. */
type Offer = CatalogTool & { useRate?: number };

const servers: Offer[] = [
  { name: 'mcp__tracker__search_issues', tokens: 640, useRate: 0.3 },
  { name: 'mcp__tracker__create_issue', tokens: 910 },
  { name: 'mcp__browser__navigate', tokens: 1_150 },
  { name: 'mcp__warehouse__run_query', tokens: 780 },
];

export const agents = {
  'claude-code': {
    model: 'claude-sonnet-4-5',
    compactsAt: 367_000,
    tools: { shell: 'Bash', read: 'Read', edit: 'Edit' },
    catalog: [...defaultCatalog('claude-code'), ...servers] as Offer[],
  },
  codex: {
    model: 'gpt-5.5',
    compactsAt: 245_000,
    tools: { shell: 'exec_command', read: 'exec_command', edit: 'apply_patch' },
    catalog: [...defaultCatalog('codex'), ...servers] as Offer[],
  },
};

const pitfall = (habit: string, error: string, remedy: string[], hint: string, share = 1): Pitfall => ({
  habit,
  error,
  remedy,
  hint,
  share,
});
const missing = (program: string): string => `bash: line 1: ${program}: command not found`;

const noRipgrep = pitfall('rg -n TODO src', missing('rg'), ['grep -rn TODO src'], '`grep`', 0.5);
const usual = { agent: 'claude-code', mode: 'headless', actors: 3 } as const;

/** The host name marks the data as synthetic wherever a repository's name appears, exports included. */
const named = (name: string): string => `synthetic.example/shop/${name}`;

export const projects: TaskProject[] = [
  {
    ...{ ...usual, repo: named('checkout'), team: 'payments', tasksPerDay: 30, extension: 'py' },
    pitfalls: [
      pitfall('pytest', missing('pytest'), ['bin/test'], '`bin/test`'),
      pitfall('python manage.py check', missing('python'), ['python3 manage.py check'], '`python3`', 0.6),
      pitfall(
        'make docs',
        "ModuleNotFoundError: No module named 'sphinx'",
        ['pip install sphinx', 'make docs'],
        'pip',
        0.3,
      ),
      noRipgrep,
    ],
  },
  {
    ...{ ...usual, repo: named('storefront'), team: 'web', tasksPerDay: 22, extension: 'ts' },
    pitfalls: [
      pitfall('npm test', 'npm error Missing script: "test"', ['npm run test:unit'], 'test:unit'),
      pitfall('npm run lint', 'sh: 1: eslint: not found', ['npm ci', 'npm run lint'], '`npm ci`', 0.6),
    ],
  },
  {
    ...{ ...usual, repo: named('search'), team: 'discovery', agent: 'codex', tasksPerDay: 18, extension: 'go' },
    pitfalls: [
      pitfall('go test ./...', 'sql: unknown driver "sqlite"', ['go test -tags sqlite ./...'], '-tags'),
      noRipgrep,
    ],
  },
  {
    ...{ ...usual, repo: named('pricing'), team: 'payments', tasksPerDay: 12, extension: 'rs' },
    pitfalls: [
      pitfall('cargo test', 'error: could not find `Cargo.toml` here', ['cd engine && cargo test'], '`engine`'),
    ],
  },
  {
    ...{ ...usual, repo: named('accounts'), team: 'web', mode: 'interactive', tasksPerDay: 10, extension: 'rb' },
    pitfalls: [pitfall('rspec', missing('rspec'), ['bundle exec rspec'], 'bundle exec')],
  },
  {
    ...{ ...usual, repo: named('notifications'), team: 'platform', actors: 1, tasksPerDay: 6, extension: 'ex' },
    pitfalls: [pitfall('mix test', 'Error: MIX_ENV is not set', ['MIX_ENV=ci mix test'], 'MIX_ENV')],
  },
];

const people = { agent: 'claude-code', model: 'claude-opus-4-8', mode: 'interactive', actors: 3 } as const;
const withCodex = { ...people, agent: 'codex', model: 'gpt-5.5' } as const;

export const conversationProjects: ConversationProject[] = [
  { ...people, repo: named('monolith'), team: 'platform', extension: 'rb', conversationsPerDay: 2, takesLean: true },
  { ...people, repo: named('mobile'), team: 'web', extension: 'kt', conversationsPerDay: 1, takesLean: false },
  {
    ...withCodex,
    repo: named('warehouse'),
    team: 'discovery',
    extension: 'py',
    conversationsPerDay: 1,
    takesLean: true,
  },
  {
    ...{ ...withCodex, repo: named('billing'), team: 'payments', extension: 'go', tier: 'priority' },
    ...{ conversationsPerDay: 0.4, takesLean: false },
  },
];
