import type { ReactNode } from 'react';
import { changeSetting, type Configuration, getConfig } from '@economizer/contracts/api/admin';
import type { Override } from '@economizer/contracts/organisation';
import { organisationWide } from '@economizer/contracts/settings';
import { textOfSetting, whereSet } from '@economizer/format/setting-text';
import { Action } from '../parts/action';
import { useAddress } from '../parts/address';
import { Card, Empty } from '../parts/card';
import { Caveat } from '../parts/delivery';
import { Choice } from '../parts/filters';
import { PagedTable } from '../parts/table';
import { useRepoIfAny } from '../repository/repository';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { KillSwitch } from './kill-switch';
import { Prices, pricesSetting } from './prices';
import { SettingEntry, shownValue } from './setting';

const sections = [
  ['levers', 'Levers and preset'],
  ['skills', 'Skills'],
  ['tools', 'Tools'],
  ['loops', 'Loops'],
  ['ledger', 'Control group, trials and cache'],
] as const;

/** A lever's own settings are shown with the levers. */
const sectionOf = (name: string): string =>
  sections.find(([section]) => name.startsWith(`${section}.`))?.[0] ?? 'levers';

const keyOf = ({ name, repos, mode }: Omit<Override, 'value'>): string => [name, repos, mode].join(' ');

function Overrides({ overrides, notices }: Pick<Configuration, 'overrides' | 'notices'>): ReactNode {
  const noticeByKey = new Map(notices.map((each) => [keyOf(each), each.notice]));
  return (
    <Card title="Changed settings">
      <PagedTable
        label="Changed settings"
        rows={overrides}
        pageSize={15}
        keyOf={keyOf}
        columns={[
          { head: 'Setting', cell: ({ name }) => <samp>{name}</samp> },
          {
            head: 'Value',
            kind: 'text',
            value: ({ value }) => textOfSetting(value),
            cell: (each) => (
              <>
                <code>{shownValue(each.value)}</code>
                <Caveat text={noticeByKey.get(keyOf(each))} />
              </>
            ),
          },
          { head: 'Repositories', cell: ({ repos }) => (repos === '*' ? 'all' : repos) },
          { head: 'Mode', cell: ({ mode }) => mode ?? 'both' },
          {
            head: 'Actions',
            kind: 'actions',
            cell: (each) => (
              <Action
                label="Remove"
                subject={each.name}
                repos={each.repos}
                question={`Remove ${each.name} = ${shownValue(each.value)}?`}
                run={() => call(changeSetting, { body: { ...each, value: null } })}
                done={`The change to ${each.name} is removed.`}
              >
                <p>This bears on {whereSet(each)}.</p>
              </Action>
            ),
          },
        ]}
        empty={<Empty title="Everything is at its default">An admin can change a setting above.</Empty>}
      />
    </Card>
  );
}

/** The organisation's settings, or one repository's. */
export function Settings(): ReactNode {
  const repo = useRepoIfAny();
  const repos = repo ?? '*';
  const section = useAddress().get('section') ?? 'levers';
  return (
    <Loaded query={useRoute(getConfig, { query: { repo } })}>
      {(config) => (
        <>
          <KillSwitch paused={config.paused} repos={repos} />
          <Card title="Settings in force" controls={<Choice label="Section" name="section" options={sections} />}>
            <ul className="entries">
              {config.settings
                .filter(({ name }) => sectionOf(name) === section && name !== pricesSetting)
                .filter(({ name }) => repo === undefined || !organisationWide.includes(name))
                .map((setting) => (
                  <SettingEntry key={setting.name} setting={setting} repos={repos} />
                ))}
            </ul>
          </Card>
          <Prices config={config} repo={repo} />
          <Overrides overrides={config.overrides} notices={config.notices} />
        </>
      )}
    </Loaded>
  );
}
