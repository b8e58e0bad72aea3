import { changeCapture, changeSetting, getConfig } from '@economizer/contracts/api/admin';
import type { Mode } from '@economizer/contracts/names';
import { patternName } from '@economizer/format/figures';
import { textOfSetting, whereSet } from '@economizer/format/setting-text';
import { connect } from '../server/connect';
import { type JsonOption, type RepoOptions, report, table } from '../terminal/report';
import { paint, printable } from '../terminal/text';

interface ConfigOptions extends RepoOptions {
  mode?: Mode;
}

export async function show(prefix = '', options: ConfigOptions): Promise<void> {
  const all = await connect().call(getConfig, { query: { repo: options.repo, mode: options.mode } });
  const isAsked = ({ name }: { name: string }): boolean => name.toLowerCase().startsWith(prefix.toLowerCase());
  const asked = {
    ...all,
    settings: all.settings.filter(isAsked),
    overrides: all.overrides.filter(isAsked),
    notices: all.notices.filter(isAsked),
  };
  if (asked.settings.length === 0)
    throw new Error(`No setting starts with "${prefix}". \`economizer config\` lists them.`);
  report(options, asked, ({ settings, overrides, notices, paused }) => {
    const tables = [
      table(
        ['setting', 'value', 'meaning'],
        settings.map((each) => [each.name, textOfSetting(each.value), each.description]),
      ),
    ];
    const changed = overrides.map(({ name, value, repos, mode }) => [
      name,
      textOfSetting(value),
      repos,
      mode ?? 'both',
    ]);
    if (changed.length > 0) tables.push(table(['changed', 'to', 'in', 'mode'], changed));
    const notes = [
      ...settings.flatMap(({ name, value, notice }) => (notice ? `${name} = ${textOfSetting(value)}: ${notice}` : [])),
      ...notices.map((each) => `The change to ${each.name} for ${whereSet(each)}: ${each.notice}`),
    ];
    if (notes.length > 0) tables.push(paint('yellow', printable(notes.join('\n'))));
    if (paused.length > 0)
      tables.push(printable(`Paused, whatever the settings: ${paused.map(patternName).join(', ')}.`));
    return tables.join('\n\n');
  });
}

export async function set(name: string, value: string | null, options: ConfigOptions): Promise<void> {
  const body = { name, value, repos: options.repo, mode: options.mode };
  report(options, await connect().call(changeSetting, { body }), ({ notice, ...override }) => {
    const verb = notice ? 'is saved as' : 'is now';
    const what = override.value === null ? 'is no longer set' : `${verb} ${textOfSetting(override.value)}`;
    return printable(`${override.name} ${what} for ${whereSet(override)}.${notice ? ` ${notice}` : ''}`);
  });
}

export const unset = (name: string, options: ConfigOptions): Promise<void> => set(name, null, options);

export async function capture(patterns: string[], options: JsonOption & { none?: boolean }): Promise<void> {
  if (options.none && patterns.length > 0) throw new Error('Give either patterns or --none.');
  const api = connect();
  const { repos } =
    patterns.length > 0 || options.none
      ? await api.call(changeCapture, { body: { repos: patterns } })
      : { repos: (await api.call(getConfig, { query: {} })).capture };
  report(options, { repos }, () =>
    printable(`Other machines send the traces of ${repos.join(', ') || 'no repository'}.`),
  );
}
