import type { CallKind } from '@economizer/contracts/trace';
import { type Fields, text, texts } from '../fields';
import { quote } from './command';

const toolsByKind: [CallKind, string][] = [
  ['shell', 'bash shell sh powershell exec_command shell_command local_shell run_shell_command execute_bash terminal'],
  ['read', 'read view read_file read_many_files notebookread'],
  ['search', 'grep glob rg ls list find grep_search search_file_content list_directory list_dir grep_files'],
  ['edit', 'edit multiedit write create notebookedit apply_patch patch replace write_file edit_file str_replace'],
];
const kinds = new Map(toolsByKind.flatMap(([kind, tools]) => tools.split(' ').map((tool) => [tool, kind] as const)));

/** Agents give their built-in tools much the same names. */
export function kindOf(tool: string, input: Fields): CallKind {
  if (tool.startsWith('str_replace_')) return input.command === 'view' ? 'read' : 'edit';
  return kinds.get(tool.toLowerCase()) ?? 'other';
}

export function commandOf(input: Fields): string | undefined {
  const command = input.command ?? input.cmd;
  return Array.isArray(command) ? command.map((word) => quote(text(word) ?? '')).join(' ') : text(command);
}

export function folderOf(input: Fields): string | undefined {
  return text(input.workdir ?? input.cwd ?? input.dir_path ?? input.directory);
}

export function patchedFiles(patch: string): string[] {
  return Array.from(patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm), ([, file = '']) =>
    file.trim(),
  );
}

export function filesOf(input: Fields): string[] {
  const file = text(input.file_path ?? input.filePath ?? input.path ?? input.notebook_path ?? input.absolute_path);
  if (file !== undefined) return [file];
  if (Array.isArray(input.paths)) return texts(input.paths);
  return patchedFiles(text(input.input ?? input.patch ?? input.patchText ?? input.command) ?? '');
}
