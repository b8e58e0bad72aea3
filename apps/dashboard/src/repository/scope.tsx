import type { ReactNode } from 'react';
import type { ScopeKey } from '@economizer/learning/scope';
import { useAddress } from '../parts/address';
import { Choice } from '../parts/filters';
import { scopeName } from '@economizer/format/figures';

/** The one that the address names, or else the first. */
export function useScope<Each extends ScopeKey>(scopes: readonly Each[]): Each | undefined {
  const chosen = useAddress().get('scope');
  return scopes.find((scope) => scopeName(scope) === chosen) ?? scopes[0];
}

export function ScopeChoice({ scopes }: { scopes: readonly ScopeKey[] }): ReactNode {
  const options = scopes.map(scopeName).map((name) => [name, name] as const);
  return scopes.length > 1 && <Choice label="Agent and mode" name="scope" options={options} />;
}
