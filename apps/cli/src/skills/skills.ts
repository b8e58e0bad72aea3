import {
  decideSharedSkill,
  decideSkill,
  explainSkill,
  listSharedSkills,
  listSkills,
  skillQueue,
} from '@economizer/contracts/api/skills';
import type { SkillDecision, SkillStatus } from '@economizer/contracts/skills';
import { connect } from '../server/connect';
import { repoOf } from '../terminal/repo-option';
import { type JsonOption, type RepoOptions, report } from '../terminal/report';
import { detailView, listView, queueView, sharedView, summaryView } from './skills.view';

const limit = 500;

interface ListOptions extends RepoOptions {
  /** The server checks it. */
  status?: SkillStatus;
}

export interface DecisionOptions extends RepoOptions {
  environment?: string;
}

export async function list(options: ListOptions): Promise<void> {
  const query = { repo: await repoOf(options), status: options.status, limit };
  report(options, await connect().call(listSkills, { query }), listView);
}

export async function queue(options: JsonOption): Promise<void> {
  report(options, await connect().call(skillQueue, { query: { limit } }), queueView);
}

export async function shared(options: JsonOption): Promise<void> {
  report(options, await connect().call(listSharedSkills, { query: { limit } }), sharedView);
}

export async function explain(id: string, options: RepoOptions): Promise<void> {
  const query = { repo: await repoOf(options), limit };
  report(options, await connect().call(explainSkill, { params: { id }, query }), detailView);
}

export async function decide(id: string, decision: SkillDecision, options: DecisionOptions): Promise<void> {
  const { environment } = options;
  if (environment !== undefined && decision !== 'pin' && decision !== 'unpin') {
    const skill = await connect().call(decideSharedSkill, { params: { id }, body: { environment, decision } });
    report(options, skill, summaryView);
    return;
  }
  const body = { repo: await repoOf(options), decision };
  report(options, await connect().call(decideSkill, { params: { id }, body }), summaryView);
}
