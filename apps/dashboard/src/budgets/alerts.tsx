import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { deliveryText } from '@economizer/budgets/wording';
import { getWebhook, listAlerts, setWebhook, testWebhook } from '@economizer/contracts/api/budgets';
import { localTime } from '@economizer/format/time';
import { Action } from '../parts/action';
import { Badge, Card } from '../parts/card';
import { Entries, usePaging } from '../parts/pager';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { useSession } from '../session/session';

function WebhookControls(): ReactNode {
  const host = useRoute(getWebhook, {}).data?.host;
  return (
    <>
      {host && <span className="quiet">Sent to {host}</span>}
      <Action
        label="Set webhook"
        question="Where should alerts go?"
        run={({ url = '' }) => call(setWebhook, { body: { url } })}
        done="The webhook is set."
      >
        <p>An incoming webhook of Slack, or any that takes the same JSON. Its address is never shown again.</p>
        <label className="field">
          Address
          <input name="url" type="url" required autoComplete="off" />
        </label>
      </Action>
      {host && (
        <>
          <Action label="Send a test" run={() => call(testWebhook, {})} done="The webhook took the test message." />
          <Action
            label="Remove webhook"
            tone="danger"
            question="Send no more alerts?"
            run={() => call(setWebhook, { body: { url: null } })}
            done="The webhook is removed."
          />
        </>
      )}
    </>
  );
}

export function Alerts(): ReactNode {
  const { mayChange } = useSession();
  const paging = usePaging(20, 'alerts');
  return (
    <Loaded query={useRoute(listAlerts, { query: paging })}>
      {({ total, alerts, hasWebhook }) => (
        <Card
          title="Alerts"
          note={!hasWebhook && 'No webhook is set, so alerts are only listed here.'}
          controls={mayChange('*') && <WebhookControls />}
        >
          <Entries {...paging} name="alerts" total={total} empty={<p className="quiet">None so far.</p>}>
            {alerts.map((each, place) => (
              <li key={place}>
                <div>
                  <p>
                    {each.text}{' '}
                    {each.alert.kind === 'runaway' && (
                      <Link to={`/conversations/${each.alert.task}`}>See the conversation</Link>
                    )}
                  </p>
                  <p className="quiet">{localTime(each.alert.at)}</p>
                </div>
                {hasWebhook && <Badge tone={each.deliveredAt ? 'good' : 'warn'}>{deliveryText(each)}</Badge>}
              </li>
            ))}
          </Entries>
        </Card>
      )}
    </Loaded>
  );
}
