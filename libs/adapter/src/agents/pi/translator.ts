import { contentOf, fields, list, name, text } from '@economizer/traces/fields';
import { pi, piCall } from '@economizer/traces/readers/pi';
import { catalogOf } from '../../conversation/catalog';
import type { Host } from '../../host/host';
import type { PluginAnswer } from '../../host/plugin-client';
import { namedIn } from '../../policy/pin';
import type { Hook, Translator } from '../agent';
import { isOneShot, settingsOf } from './command-line';

/** The trace comes from the session file, or under `--no-session` from the extension, which also feeds the guard. */
export class PiTranslator implements Translator {
  private hasFailed = false;

  constructor(private readonly host: Host) {}

  /** Its exit code does not tell: with `--mode json` it is 0 all the same. */
  wasRefused(): boolean {
    return this.hasFailed;
  }

  async hook(hook: Hook): Promise<PluginAnswer | undefined> {
    const { event, payload } = hook;
    const id = name(payload.id) ?? '';
    if (event === 'prompt') return { socket: this.host.socket, ...(await this.prompted(id, hook)) };
    const conversation = await this.host.find(id);
    if (!conversation) return undefined;
    if (event === 'call') {
      const { toolName, input, content, isError } = fields(payload.call);
      conversation.watch(
        [piCall(text(toolName) ?? '', input, contentOf(content), isError === true)],
        payload.isSameTurn === true,
      );
      return conversation.take();
    }
    if (event === 'notes') return conversation.take();
    if (event === 'record') conversation.hear(payload.record);
    if (event === 'compacted') conversation.compacted();
    if (event === 'answered') {
      this.hasFailed = payload.hasFailed === true;
      conversation.endTask();
    }
    if (event === 'closed') await this.host.close(id);
    return {};
  }

  private async prompted(id: string, hook: Hook): Promise<PluginAnswer> {
    const { payload, env } = hook;
    const keeps = namedIn(text(payload.prompt), contentOf(payload.args));
    const cwd = text(payload.cwd) ?? '/';
    const args = Array.isArray(payload.args) ? payload.args.map(String) : [];
    const conversation = await this.host.open({
      id,
      env,
      cwd,
      mode: payload.hasUI === true ? 'interactive' : 'headless',
      isNew: payload.isNew === true,
      task: text(payload.prompt),
      args,
      context: { hasPlugin: true, settings: settingsOf({ args, env, cwd }) },
      keeps,
      isOneShot: () => isOneShot(args),
    });
    if (!conversation) return { capReached: this.host.capped.block(id, hook) };
    const tools = catalogOf(list(payload.tools));
    const masks = conversation.pin.mask((masked) => keeps(masked) || !tools.some((tool) => tool.name === masked));
    const file = text(payload.file);
    conversation.follow({ format: pi, file: () => file, catalog: tools.filter((tool) => !masks.includes(tool.name)) });
    conversation.beginTask();
    return {
      masks,
      levers: conversation.levers.active,
      effortLevers: conversation.levers.effortLevers,
      setAtLaunch: conversation.levers.setAtLaunch,
      showsStatus: conversation.status.isShown,
      ...conversation.take(),
    };
  }
}
