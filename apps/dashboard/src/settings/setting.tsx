import type { ReactNode } from 'react';
import { changeSetting, type Configuration } from '@economizer/contracts/api/admin';
import { textOfSetting } from '@economizer/format/setting-text';
import { leverModeSchema, presetSchema } from '@economizer/contracts/settings';
import { Action } from '../parts/action';
import { Badge, Sentence } from '../parts/card';
import { Caveat } from '../parts/delivery';
import { call } from '../server/queries';

type Setting = Configuration['settings'][number];

const isNames = (value: Setting['value']): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'string');

export function shownValue(value: Setting['value']): string {
  if (isNames(value)) return value.join(', ') || 'none';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return value === null ? 'none' : textOfSetting(value);
}

/** It sends text. The server reads that as the setting's type asks. */
function Field({ setting: { name, value } }: { setting: Setting }): ReactNode {
  const words = name.startsWith('levers.') ? leverModeSchema.options : name === 'preset' && presetSchema.options;
  const choices = typeof value === 'boolean' ? ['true', 'false'] : words;
  if (isNames(value)) return <input name="value" placeholder="Names, with commas" defaultValue={value.join(', ')} />;
  const text = value === null ? '' : textOfSetting(value);
  const type = name === 'ledger.pilotUntil' ? 'date' : 'text';
  if (!choices) return <input name="value" type={type} required defaultValue={text} />;
  return (
    <select name="value" defaultValue={text}>
      {choices.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

export function SettingEntry({ setting, repos }: { setting: Setting; repos: string }): ReactNode {
  const { name, description } = setting;
  const [value, usual] = [shownValue(setting.value), shownValue(setting.default)];
  return (
    <li>
      <div>
        <p>
          <samp>{name}</samp> = <code>{value}</code> {value !== usual && <Badge tone="info">default {usual}</Badge>}
        </p>
        <p className="quiet">
          <Sentence text={description} />
        </p>
        <Caveat text={setting.notice} />
      </div>
      <Action
        label="Change"
        subject={name}
        question={`Change ${name} for ${repos === '*' ? 'all repositories' : repos}`}
        run={({ value = '' }) => call(changeSetting, { body: { repos, name, value } })}
        done={`${name} is saved.`}
      >
        <p className="quiet">
          <Sentence text={description} /> The default is <code>{usual}</code>.
        </p>
        <label className="field">
          Value
          <Field setting={setting} />
        </label>
      </Action>
    </li>
  );
}
