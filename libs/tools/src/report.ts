import type { ToolScope } from '@economizer/contracts/api/tools';
import type { ToolSettings } from '@economizer/contracts/tools';
import { explainScope, scopeName } from './explain';
import { rulesFor } from './learner';
import type { ToolState } from './state';

/** Every scope with its tools, by name. */
export function reportScopes(state: ToolState, settings: ToolSettings): Omit<ToolScope, 'lever'>[] {
  return state.scopes
    .toSorted((a, b) => (scopeName(a) < scopeName(b) ? -1 : 1))
    .map((scope) => explainScope(scope, rulesFor(state, scope, settings)));
}
