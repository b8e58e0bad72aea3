import type { ReactNode } from 'react';
import { listBudgets, type LoopScope } from '@economizer/contracts/api/loops';
import { explainPolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { listSkills } from '@economizer/contracts/api/skills';
import type { Audience } from '@economizer/contracts/policy';
import { leverRows } from '@economizer/levers/table';
import { useAddress } from '../parts/address';
import { Badge, Banner, Card, Facts, Sentence, type Tone } from '../parts/card';
import { Caveat } from '../parts/delivery';
import { Choice } from '../parts/filters';
import { scopeName, wholePercent } from '@economizer/format/figures';
import { Table } from '../parts/table';
import { useRepo } from '../repository/repository';
import { ScopeChoice, useScope } from '../repository/scope';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';
import { History } from './history';

const tones: Record<string, Tone | undefined> = { on: 'good', observe: 'warn', off: 'plain' };

function Contents({ policy, levers, withheldSkills }: Answer<typeof explainPolicy>): ReactNode {
  const { skills, maskedTools } = policy;
  return (
    <div className="stack">
      <Facts
        of={{
          Version: <samp>{policy.version}</samp>,
          'Control group': wholePercent(policy.controlShare),
        }}
      />
      <Table
        label="Levers"
        rows={leverRows(policy)}
        columns={[
          { head: 'Lever', cell: ({ title }) => title },
          { head: 'Rollout', cell: ({ rollout }) => <Badge tone={tones[rollout] ?? 'info'}>{rollout}</Badge> },
          {
            head: 'Decision',
            kind: 'text',
            cell: ({ name, decision }) => (
              <>
                {decision ?? <span className="quiet">None</span>}
                {levers[name] && (
                  <p className="quiet">
                    <Sentence text={levers[name]} />
                  </p>
                )}
              </>
            ),
          },
        ]}
      />
      <h3>Skills</h3>
      <ul className="lines" aria-label="Served skills">
        {skills.map(({ id, text }) => (
          <li key={id}>
            <Sentence text={text} />
          </li>
        ))}
        {skills.length === 0 && <li className="quiet">None</li>}
      </ul>
      {withheldSkills.length > 0 && <h3>Skills that are not served</h3>}
      <ul className="lines" aria-label="Skills that are not served">
        {withheldSkills.map(({ id, text = id, reason }) => (
          <li key={id}>
            <Sentence text={text} />
            <Caveat text={reason} />
          </li>
        ))}
      </ul>
      <h3>Masked tools</h3>
      <p className="row">
        {maskedTools.map((name) => (
          <code key={name}>{name}</code>
        ))}
        {maskedTools.length === 0 && <span className="quiet">None</span>}
      </p>
    </div>
  );
}

/** Offers the environments that have a skill of their own. */
function EnvironmentChoice({ repo }: { repo: string }): ReactNode {
  const skills = useRoute(listSkills, { query: { repo, status: 'active' } }).data?.skills ?? [];
  const named = [...new Set(skills.flatMap(({ onlyIn = [] }) => onlyIn))].map((each) => [each, each] as const);
  const chosen = useAddress().get('environment');
  return (
    (named.length > 0 || chosen) && (
      <Choice label="Environment" name="environment" options={[['', 'No environment named'], ...named]} />
    )
  );
}

function ForScope({ repo, scopes }: { repo: string; scopes: LoopScope[] }): ReactNode {
  const { agent = 'claude-code', mode = 'headless', workload } = useScope(scopes) ?? {};
  const audience: Audience = { repo, agent, mode, workload, environment: useAddress().get('environment') };
  const served = useRoute(explainPolicy, { query: audience });
  const controls = (
    <>
      <ScopeChoice scopes={scopes} />
      <EnvironmentChoice repo={repo} />
    </>
  );
  return (
    <>
      <Card
        title={`Policy for ${scopeName(audience)}`}
        note="In summary, and as JSON exactly as an adapter gets it."
        controls={controls}
      >
        <Loaded query={served}>
          {({ policy, ...why }) => (
            <>
              {policy.notice && (
                <Banner tone="warn">
                  <Sentence text={policy.notice} />
                </Banner>
              )}
              <div className="columns">
                <Contents policy={policy} {...why} />
                <pre role="group" aria-label="The policy as JSON" tabIndex={0}>
                  {JSON.stringify(policy, null, 2)}
                </pre>
              </div>
            </>
          )}
        </Loaded>
      </Card>
      {served.data && <History audience={audience} current={served.data.policy.version} />}
    </>
  );
}

export function RepositoryPolicy(): ReactNode {
  const repo = useRepo();
  return (
    <Loaded query={useRoute(listBudgets, { query: { repo } })}>
      {({ scopes }) => <ForScope repo={repo} scopes={scopes} />}
    </Loaded>
  );
}
