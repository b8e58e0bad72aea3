import type { ModPart, ModSession } from './mod';
import { CompactionPart } from '../compaction/claude-mod';
import { CompactionWindow } from './window';
import { EffortPart } from '../effort/claude-mod';
import { IdlePart } from '../idle/claude-mod';
import { ModelPart } from '../model/claude-mod';
import { SubagentModelPart } from '../subagent-model/claude-mod';

/** Every lever's part in Claude Code's mod, in the order in which they hear an event. */
export function modParts(session: ModSession): ModPart[] {
  const window = new CompactionWindow(session);
  return [
    window,
    new CompactionPart(session, window),
    new IdlePart(session, window),
    new SubagentModelPart(session),
    new ModelPart(session),
    new EffortPart(session),
  ];
}
