import { Controller, Inject } from '@nestjs/common';
import { changeCapture, changeSetting, type Configuration, getConfig } from '@economizer/contracts/api/admin';
import type { Answer } from '@economizer/contracts/api/route';
import type { Override } from '@economizer/contracts/organisation';
import { overlapping } from '@economizer/contracts/repository';
import { organisationWide } from '@economizer/contracts/settings';
import { Organisation } from '@economizer/runtime/organisation';
import { applyOverrides, overridesFor, presetSettings, settingOf, settingSchemas } from '@economizer/policy/settings';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { SettingNotices } from './setting-notices';
import { settingValueOf } from './setting-value';

@Controller()
export class ConfigController {
  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(SettingNotices) private readonly notices: SettingNotices,
  ) {}

  @Serves(getConfig)
  show(@Called() { query: { repo, mode }, grant }: Call<typeof getConfig>): Configuration {
    const { overrides, capture, paused } = this.organisation.state;
    // As they were set: a pause is reported beside them.
    const settings = applyOverrides(overridesFor(overrides, repo ?? '*', mode));
    const preset = presetSettings(settings.preset);
    const shown = overrides.filter((each) =>
      repo
        ? overridesFor([each], repo, mode ?? each.mode).length > 0
        : overlapping([each.repos], grant.repos).length > 0,
    );
    return {
      settings: Array.from(settingSchemas, ([name, { description = '' }]) => {
        const value = settingOf(settings, name) as Override['value'];
        const usual = name === 'preset' ? 'default' : (settingOf(preset, name) as Override['value']);
        const notice = this.notices.onValue({ name, value, repos: repo ?? '*', mode }, grant);
        return { name, value, default: usual, description, notice };
      }),
      overrides: shown,
      notices: shown.flatMap((override) => {
        const { value, ...which } = override;
        const notice = this.notices.onOverride(override, grant);
        return notice ? { ...which, notice } : [];
      }),
      capture: overlapping(capture, grant.repos),
      paused: overlapping(paused, repo ? [repo] : grant.repos),
    };
  }

  @Serves(changeSetting, { selfAudited: true })
  async change(@Called() { body, grant }: Call<typeof changeSetting>): Promise<Answer<typeof changeSetting>> {
    const [name, schema] = [...settingSchemas].find(([known]) => known.toLowerCase() === body.name.toLowerCase()) ?? [];
    if (!name || !schema)
      throw new Problem(400, `There is no setting "${body.name}". \`economizer config\` lists them.`);
    if (body.mode && !name.startsWith('levers.'))
      throw new Problem(400, 'Only the `levers.*` settings can differ by mode.');
    if (organisationWide.includes(name) && body.repos !== '*')
      throw new Problem(400, `${name} is one choice for the whole organisation, so it takes no repository.`);
    const override = { ...body, name, value: settingValueOf(name, schema, body.value) };
    await this.organisation.append({ type: 'setting-changed', ...override }, grant.actor);
    return { ...override, notice: override.value === null ? undefined : this.notices.onOverride(override, grant) };
  }

  @Serves(changeCapture, { selfAudited: true })
  async capture(@Called() { body, grant }: Call<typeof changeCapture>): Promise<Answer<typeof changeCapture>> {
    await this.organisation.append({ type: 'capture-changed', repos: body.repos }, grant.actor);
    return body;
  }
}
