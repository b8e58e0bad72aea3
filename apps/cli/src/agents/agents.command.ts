import type { Command } from 'commander';

export function registerAgents(program: Command): void {
  void program;
}
