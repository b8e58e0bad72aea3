import type { Command } from 'commander';

export function registerTools(program: Command): void {
  void program;
}
