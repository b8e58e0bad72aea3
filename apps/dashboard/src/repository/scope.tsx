import type { ReactNode } from 'react';
import type { Mode } from '@economizer/contracts/names';
import { useAddress } from '../parts/address';
import { Choice } from '../parts/filters';
import { scopeName } from '@economizer/format/figures';

/** Masks and budgets are learned apart for each. */
interface Scope {
  agent: string;
  mode: Mode;
  workload?: string;
}

/** The one that the address names, or else the first. */
export function useScope<Each extends Scope>(scopes: readonly Each[]): Each | undefined {
  const chosen = useAddress().get('scope');
  return scopes.find((scope) => scopeName(scope) === chosen) ?? scopes[0];
}

export function ScopeChoice({ scopes }: { scopes: readonly Scope[] }): ReactNode {
  const options = scopes.map(scopeName).map((name) => [name, name] as const);
  return scopes.length > 1 && <Choice label="Agent and mode" name="scope" options={options} />;
}
