import { type ReactNode, useState } from 'react';
import { scopeName } from '@economizer/budgets/wording';
import { removeBudget, setBudget } from '@economizer/contracts/api/budgets';
import { type Budget, eachPerson, type Scope, scopeSchema } from '@economizer/contracts/budgets';
import { Action } from '../parts/action';
import { call } from '../server/queries';
import { useSession } from '../session/session';

type Fields = Record<string, string>;

const kinds = {
  organisation: { title: 'The organisation' },
  team: { title: 'A team', field: 'Team, as tokens name it' },
  repos: { title: 'Repositories', field: 'Pattern; * stands for any characters' },
  workload: { title: 'A workload', field: "Workload, such as a CI job's name" },
  people: { title: 'Each person' },
  actor: { title: 'One person or fleet', field: "Actor's id" },
};
type Kind = keyof typeof kinds;

function scopeIn({ kind = '', name = '' }: Fields): Scope {
  if (kind === 'people') return { actor: eachPerson };
  return kind === 'organisation' ? {} : { [kind]: name.trim() };
}

const save = (scope: Scope, { usd, effect }: Fields): Promise<unknown> =>
  call(setBudget, { body: { ...scope, monthlyUsd: Number(usd), cap: effect === 'cap' } });

function ScopeFields({ choices }: { choices: Kind[] }): ReactNode {
  const [kind, setKind] = useState(choices[0] ?? 'repos');
  const chosen = kinds[kind];
  return (
    <>
      <label className="field">
        For
        <select name="kind" value={kind} onChange={({ target }) => setKind(target.value as Kind)}>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {kinds[choice].title}
            </option>
          ))}
        </select>
      </label>
      {'field' in chosen && (
        <label className="field">
          {chosen.field}
          <input name="name" required />
        </label>
      )}
    </>
  );
}

function AmountFields({ budget }: { budget?: Budget }): ReactNode {
  return (
    <>
      <label className="field">
        Dollars a month
        <input name="usd" type="number" min={0.01} step={0.01} required defaultValue={budget?.monthlyUsd} />
      </label>
      <label className="field">
        Once it is spent
        <select name="effect" defaultValue={budget?.cap ? 'cap' : 'warn'}>
          <option value="warn">Only warn</option>
          <option value="cap">Cap: refuse new headless runs, and tell people</option>
        </select>
      </label>
    </>
  );
}

/** An admin of some repositories can add only a budget for those. */
export function AddBudget(): ReactNode {
  const { repos, mayChange } = useSession();
  return (
    <Action
      label="Add budget"
      tone="primary"
      repos={repos[0]}
      question="Add a budget"
      run={(fields) => save(scopeIn(fields), fields)}
      done="The budget is set."
    >
      <ScopeFields choices={mayChange('*') ? (Object.keys(kinds) as Kind[]) : ['repos']} />
      <AmountFields />
    </Action>
  );
}

export function BudgetActions({ budget }: { budget: Budget }): ReactNode {
  const scope = scopeSchema.parse(budget);
  const subject = scopeName(budget);
  return (
    <>
      <Action
        label="Change"
        subject={subject}
        repos={scope.repos}
        question={`Change the budget for ${subject}`}
        run={(fields) => save(scope, fields)}
        done="The budget is changed."
      >
        <AmountFields budget={budget} />
      </Action>{' '}
      <Action
        label="Remove"
        subject={subject}
        repos={scope.repos}
        tone="danger"
        question={`Remove the budget for ${subject}?`}
        run={() => call(removeBudget, { body: scope })}
        done="The budget is removed."
      />
    </>
  );
}
