import type { ReactNode } from 'react';
import { pause, resume } from '@economizer/contracts/api/admin';
import { matchesAny } from '@economizer/contracts/repository';
import { patternName } from '@economizer/format/figures';
import { Action } from '../parts/action';
import { Badge, Card } from '../parts/card';
import { call } from '../server/queries';

/** `paused` has the patterns of the pauses that bear on `repos`. */
export function KillSwitch({ paused, repos }: { paused: string[]; repos: string }): ReactNode {
  const off = matchesAny(paused, repos);
  const turnOff = !off && (
    <Action
      label="Turn everything off"
      tone="danger"
      question={`Turn every lever off in ${patternName(repos)}?`}
      run={() => call(pause, { body: { repos } })}
      done="Every lever is off."
    >
      <p>Agents go back to their own defaults, running conversations within a minute. Nothing learned is lost.</p>
    </Action>
  );
  return (
    <Card
      title={<>Kill switch {off && <Badge tone="bad">on</Badge>}</>}
      note={`Pauses every lever in ${patternName(repos)}, and leaves the settings as they are.`}
      controls={turnOff}
    >
      {paused.length > 0 && (
        <ul className="entries">
          {paused.map((pattern) => (
            <li key={pattern}>
              <p>Paused in {patternName(pattern)}.</p>
              <Action
                label="Resume"
                subject={patternName(pattern)}
                repos={pattern}
                tone="primary"
                run={() => call(resume, { body: { repos: pattern } })}
                done={`The pause of ${patternName(pattern)} is lifted.`}
              />
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
