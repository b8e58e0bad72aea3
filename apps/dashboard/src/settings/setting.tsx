import type { ReactNode } from 'react';
import { changeSetting, type Configuration } from '@economizer/contracts/api/admin';
import { settingFromText, textOfSetting } from '@economizer/format/setting-text';
import { leverModeSchema, presetSchema } from '@economizer/contracts/settings';
import { Action } from '../parts/action';
import { Badge, Sentence } from '../parts/card';
import { call } from '../server/queries';

type Setting = Configuration['settings'][number];

function Field({ setting: { name, value } }: { setting: Setting }): ReactNode {
  const words = name.startsWith('levers.') ? leverModeSchema.options : name === 'preset' && presetSchema.options;
  const choices = typeof value === 'boolean' ? ['true', 'false'] : words;
  if (typeof value === 'object')
    return <textarea name="value" rows={6} required defaultValue={JSON.stringify(value, null, 2)} />;
  if (!choices) return <input name="value" required defaultValue={textOfSetting(value)} />;
  return (
    <select name="value" defaultValue={textOfSetting(value)}>
      {choices.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

export function SettingEntry({ setting, repos }: { setting: Setting; repos: string }): ReactNode {
  const { name, description } = setting;
  const [value, usual] = [textOfSetting(setting.value), textOfSetting(setting.default)];
  return (
    <li>
      <div>
        <p>
          <samp>{name}</samp> = <code>{value}</code> {value !== usual && <Badge tone="info">default {usual}</Badge>}
        </p>
        <p className="quiet">
          <Sentence text={description} />
        </p>
      </div>
      <Action
        label="Change"
        subject={name}
        question={`Change ${name} for ${repos === '*' ? 'all repositories' : repos}`}
        run={(fields) => call(changeSetting, { body: { repos, name, value: settingFromText(fields.value ?? '') } })}
        done={`${name} is changed.`}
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
