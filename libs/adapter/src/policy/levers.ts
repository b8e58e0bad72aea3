import type { Assignment } from '@economizer/contracts/trace';
import {
  type AgentBinding,
  type AgentChanges,
  type AgentContext,
  isSet,
  type Skipped,
} from '@economizer/levers/binding';
import { acceptsValue } from '@economizer/levers/lever';
import { leverNamed, leversChoosing } from '@economizer/levers/registry';

type AppliedValues = Assignment['applied']['values'];

/** Which levers one conversation can take, and what puts their values in force. */
export class AgentLevers {
  /** `byHarness` are the levers that a harness of the user's own applies itself. */
  constructor(
    private readonly agent: string,
    readonly context: AgentContext,
    private readonly byHarness: readonly string[] = [],
  ) {}

  bindingOf(name: string): AgentBinding | undefined {
    const { agents = {} } = leverNamed(name) ?? {};
    return Object.hasOwn(agents, this.agent) ? agents[this.agent] : agents['*'];
  }

  /** Undefined where the value can be applied. */
  whySkipped(name: string, value: string): Skipped | undefined {
    const lever = leverNamed(name);
    // A value ends up in flags and variables, so none is taken on trust.
    if (!lever || !acceptsValue(lever, value)) return 'unsupported';
    if (this.byHarness.includes(name)) return undefined;
    const binding = this.bindingOf(name);
    if (binding?.chosenBy && isSet(this.context, binding.chosenBy)) return 'chosen-by-user';
    if (!binding?.isSupported(this.context, value)) return 'unsupported';
    return binding.lowers?.(value, this.context) === false ? 'no-effect' : undefined;
  }

  /** A resumed conversation keeps its values, but the person may have chosen their own since. */
  usable(values: Record<string, string>): [lever: string, value: string][] {
    return Object.entries(values).filter(([name, value]) => !this.whySkipped(name, value));
  }

  changesFor(values: Record<string, string>): Required<AgentChanges> {
    const context = { ...this.context, isModelLowered: leversChoosing('model', Object.keys(values)).length > 0 };
    const all = this.usable(values).map(([name, value]) => this.bindingOf(name)?.apply?.(value, context, values) ?? {});
    return {
      args: all.flatMap(({ args = [] }) => args),
      env: Object.fromEntries(all.flatMap(({ env = {} }) => Object.entries(env))),
    };
  }

  isSetAtLaunch(name: string, value = ''): boolean {
    const { args, env } = this.changesFor({ [name]: value });
    return this.context.canAddFlags && (name === 'tools' || args.length + Object.keys(env).length > 0);
  }

  /** For the trace. A resumed conversation keeps the agent's own values that a plugin has read `before`. */
  applied(values: Record<string, string>, before?: AppliedValues): AppliedValues {
    const otherwise = (name: string): string | undefined =>
      before?.[name]?.otherwise ?? this.bindingOf(name)?.agentDefault?.(this.context);
    return Object.fromEntries(this.usable(values).map(([name, set]) => [name, { set, otherwise: otherwise(name) }]));
  }
}
