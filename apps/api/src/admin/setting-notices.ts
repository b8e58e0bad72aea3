import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import { deliveryOf, noticeOn } from '@economizer/contracts/delivery';
import { type Mode, modeSchema } from '@economizer/contracts/names';
import type { Override } from '@economizer/contracts/organisation';
import { matchesPattern, overlapping } from '@economizer/contracts/repository';
import { describeOverride, textOfSetting } from '@economizer/format/setting-text';
import { infoOf } from '@economizer/levers/catalog';
import { overridesFor, winningOverrides } from '@economizer/policy/settings';
import { Organisation } from '@economizer/runtime/organisation';
import { Explanations } from '../policy/explanations';

const exceptionsNamed = 4;

const differ = (one: Override, other: Override): boolean => textOfSetting(one.value) !== textOfSetting(other.value);

/** Says where a setting's value is not what agents get, and why. */
@Injectable()
export class SettingNotices {
  constructor(
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Explanations) private readonly explanations: Explanations,
  ) {}

  /** For the value that a setting has in a pattern of repositories. A pause is left out, since it is told once for all. */
  onValue(setting: Override, grant: Grant): string | undefined {
    return this.notice(setting, grant, (mode) => this.overruledBecause(setting, mode, false));
  }

  /** For an admin's change, which may also match nothing, or belong to a lever that does not act. */
  onOverride(override: Override, grant: Grant): string | undefined {
    const unmatched = this.explanations.unmatched(override.repos, grant);
    if (unmatched) return noticeOn(deliveryOf([unmatched]));
    return this.notice(
      override,
      grant,
      (mode) => this.overruledBecause(override, mode) ?? this.unusedBecause(override, mode),
    );
  }

  private notice(setting: Override, grant: Grant, reasonIn: (mode: Mode) => string | undefined): string | undefined {
    const modes = setting.mode ? [setting.mode] : modeSchema.options;
    return noticeOn(deliveryOf([...modes.map(reasonIn), ...this.exceptionsTo(setting, grant)]));
  }

  private overruledBecause(setting: Override, mode: Mode, paused?: boolean): string | undefined {
    const winner = this.winner(setting.name, setting.repos, mode);
    if (winner && differ(winner, setting)) return describeOverride(winner);
    const [section, lever = ''] = setting.name.split('.');
    if (section !== 'levers' || !infoOf(lever)) return undefined;
    const rollout = this.explanations.leversIn(setting.repos, mode, paused)(lever);
    return rollout.mode === setting.value ? undefined : (rollout.reason ?? 'A trial turns it on.');
  }

  private unusedBecause({ name, repos, value }: Override, mode: Mode): string | undefined {
    const [lever = '', key] = name.split('.');
    if (!infoOf(lever)) return undefined;
    const { mode: rollout, trial, reason } = this.explanations.leversIn(repos, mode)(lever);
    if (rollout !== 'on') return reason;
    if (key === 'value' && trial && trial.value !== value) return `A trial serves “${trial.value}”.`;
    const isFrozen = this.organisation.state.rollbacks.some((each) => each.repo === repos && each.mode === mode);
    return isFrozen ? `A rollback has frozen a policy for ${mode} mode, which keeps its values.` : undefined;
  }

  /** The narrower overrides that keep another value, of those that the grant may see. */
  private exceptionsTo(setting: Override, grant: Grant): string[] {
    if (!setting.repos.includes('*')) return [];
    const exceptions: string[] = [];
    for (const each of this.organisation.state.overrides) {
      if (exceptions.length === exceptionsNamed) break;
      const mode = each.mode ?? setting.mode;
      if (each.name !== setting.name || !differ(each, setting) || mode !== (setting.mode ?? mode)) continue;
      const isNarrower = each.repos !== setting.repos && matchesPattern(setting.repos, each.repos);
      const isVisible = overlapping([each.repos], grant.repos).length > 0;
      if (isNarrower && isVisible && this.winner(each.name, each.repos, mode) === each)
        exceptions.push(describeOverride(each));
    }
    return exceptions;
  }

  private winner(name: string, repos: string, mode: Mode | undefined): Override | undefined {
    return winningOverrides(overridesFor(this.organisation.state.overrides, repos, mode)).get(name);
  }
}
