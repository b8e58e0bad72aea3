import type { Command } from 'commander';

export function registerMinify(program: Command): void {
  void program;
}
