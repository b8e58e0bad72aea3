import type { Command } from 'commander';

export function registerSavings(program: Command): void {
  void program;
}
