import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { placeName, previewRollback, rollBackPolicy } from '@economizer/contracts/api/policy';
import type { Audience } from '@economizer/contracts/policy';
import { Action } from '../parts/action';
import { Sentence } from '../parts/card';
import { Loaded } from '../server/loaded';
import { call } from '../server/queries';

type Target = Audience & { version: string };

export function Lines({ of, quiet }: { of: readonly string[]; quiet?: boolean }): ReactNode {
  return of.map((text) => (
    <p key={text} className={quiet ? 'quiet' : undefined}>
      <Sentence text={text} />
    </p>
  ));
}

function Preview({ target }: { target: Target }): ReactNode {
  // It is not kept once the dialog closes: an old preview would mislead.
  const preview = useQuery({
    queryKey: [previewRollback.path, target],
    queryFn: () => call(previewRollback, { query: target }),
    gcTime: 0,
  });
  return (
    <Loaded query={preview}>
      {({ places }) =>
        places.map((place) => (
          <div key={placeName(place)} className="lines">
            <strong>What changes{(place.workload ?? place.environment) ? ` for ${placeName(place)}` : ''}</strong>
            <Lines of={place.changes.length > 0 ? place.changes : ['Nothing.']} />
          </div>
        ))
      }
    </Loaded>
  );
}

export function RollBack({ target }: { target: Target }): ReactNode {
  return (
    <Action
      label="Roll back"
      subject={target.version}
      question={`Roll back to ${target.version.slice(0, 8)}?`}
      // The policy's own notice would only say `done` again.
      run={async () => ({ ...(await call(rollBackPolicy, { body: target })), notice: undefined })}
      done="The policy is rolled back and frozen."
    >
      <Preview target={target} />
      <p className="quiet">
        What this version had learned is served until you unfreeze the policy. Switches and trials stay as they are
        today, and other workloads keep their policy. Learning goes on meanwhile.
      </p>
    </Action>
  );
}
