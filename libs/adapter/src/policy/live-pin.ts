import { tokensOf } from '@economizer/skills/fact';
import type { Applied } from '../agents/agent';
import { CapNotice } from '../conversation/cap-notice';
import type { Setup } from '../conversation/prepare';
import { removeOlderThan } from '../files';
import { cacheFolder, cacheLifeMs } from '../service/cached';
import { briefingOf, override } from './notes';
import type { Pin } from './pin';
import { Pins } from './pins';
import { Switches, turnOff } from './switches';

/** The share of conversations that delete old pins and cached policies when they end. */
const tidyShare = 0.02;

/** The pin of a running conversation: what has reached the agent, and what is still to be sent. Each change is saved. */
export class LivePin {
  readonly capNotice: CapNotice;
  private readonly pin: Pin;
  private readonly pins: Pins;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly id: string,
    private readonly setup: Setup,
  ) {
    const { service, audience, pin, levers } = setup;
    this.pin = pin;
    this.capNotice = new CapNotice(setup);
    this.pins = new Pins(service.options.home, audience.agent);
    // A fork has its origin's pin, but counts its own tasks and usage.
    const { tasks = 0, meter } = this.pins.of(id) ?? {};
    Object.assign(pin, { tasks, meter, audience });
    this.pins.setLatestOfClone(setup.root, id);
    if (pin.assignment) pin.assignment.applied.values = levers.applied(pin.plan.values, pin.assignment.applied.values);
    this.timer = setInterval(() => void this.refresh(), service.options.refreshMs).unref();
    this.save();
  }

  /** Says which of the plan's masks were really put in force. */
  applied({ maskedTools = [], isBriefed }: Applied): void {
    Object.assign(this.pin.assignment?.applied ?? {}, { maskedTools });
    if (isBriefed) this.takeNotes();
    this.save();
  }

  /** For a plugin that masks by itself, and returns what to mask. A tool that `keeps` once names stays for good. */
  mask(keeps: (tool: string) => boolean): string[] {
    const { plan } = this.pin;
    plan.maskedTools = plan.maskedTools.filter((tool) => !keeps(tool));
    this.applied({ maskedTools: [...plan.maskedTools] });
    return plan.maskedTools;
  }

  /** The model no longer has its skills, nor the text that a note would withdraw. */
  resendBriefing(): void {
    Object.assign(this.pin, { told: false, owed: [] });
    this.save();
  }

  /** What it gives is recorded as applied. */
  takeNotes(): (string | undefined)[] {
    const { pin } = this;
    if (pin.told && pin.owed.length === 0) return [];
    const briefing = pin.told ? undefined : briefingOf(pin.plan);
    const notes = [briefing, ...pin.owed.splice(0)];
    if (briefing && pin.assignment) {
      Object.assign(pin.assignment.applied, {
        skills: pin.plan.skills.map(({ id }) => id),
        injectedTokens: tokensOf(briefing),
      });
    }
    pin.told = true;
    this.save();
    return notes;
  }

  /** Call it when all that can mask has had its turn. */
  recordUnappliedMasks(): void {
    const { plan, assignment } = this.pin;
    if (!assignment || plan.maskedTools.length === 0) return;
    if (assignment.applied.maskedTools.length === 0) (assignment.skipped ??= {}).tools = 'unsupported';
    else delete assignment.skipped?.tools;
    this.save();
  }

  /** Takes away the levers that the person has turned off meanwhile. What a launch has set stays until the next one. */
  followSwitches(): void {
    const { service, levers } = this.setup;
    const off = new Switches(service.options.home).offIn(service.env, this.id);
    const removable = off.filter((lever) => !levers.isSetAtLaunch(lever, this.pin.plan.values[lever]));
    if (turnOff(this.pin, removable)) this.save();
  }

  save(): void {
    this.pins.save(this.id, this.pin);
  }

  close(): void {
    clearInterval(this.timer);
    this.save();
    if (Math.random() >= tidyShare) return;
    this.pins.removeOld();
    removeOlderThan(cacheFolder(this.setup.service.options), cacheLifeMs);
  }

  private async refresh(): Promise<void> {
    const { service, audience } = this.setup;
    this.followSwitches();
    const policy = await service.policyFor(audience).fetch();
    if (policy && override(this.pin, policy)) this.save();
    if (policy?.hasCap) await this.capNotice.refresh();
  }
}
