import type { CommandPattern, Detector } from '@economizer/contracts/skills';
import type { Command } from './commands';
import { finds } from './expression';

/** What a task that exercised a fact showed. */
export interface Findings {
  confirmed: boolean;
  needed: boolean;
  /** The position of the `contradict` pattern that matched. */
  contradicted?: number;
  /** The positions of the `contradict` patterns that the task tested and did not match. */
  upheld: number[];
  /** The contradicting or wasted command, to show as evidence. */
  detail?: string;
}

function hasOutcome({ outcome, name }: CommandPattern, command: Command): boolean {
  if (outcome !== 'missing') return outcome === undefined || outcome === command.status;
  return command.missing !== undefined && (name === undefined || name === command.missing);
}

function matches(pattern: CommandPattern, command: Command): boolean {
  return (
    hasOutcome(pattern, command) &&
    (pattern.name === undefined || command.names.includes(pattern.name)) &&
    (pattern.folder === undefined || pattern.folder === command.folder) &&
    (pattern.signature === undefined || (command.signature?.startsWith(pattern.signature) ?? false)) &&
    (pattern.error === undefined || (command.error !== undefined && finds(pattern.error, command.error))) &&
    (pattern.command === undefined || finds(pattern.command, command.line)) &&
    (pattern.unless === undefined || !finds(pattern.unless, command.line))
  );
}

function allMatches<Each extends Command>(pattern: CommandPattern, commands: readonly Each[]): Each[] {
  const { notAfter } = pattern;
  const found = commands.filter((command) => matches(pattern, command));
  const cut = notAfter && found.length > 0 ? commands.findIndex(({ line }) => finds(notAfter, line)) : -1;
  return cut < 0 ? found : commands.slice(0, cut + 1).filter((command) => matches(pattern, command));
}

function firstMatch(pattern: CommandPattern, commands: readonly Command[]): Command | undefined {
  return pattern.notAfter ? allMatches(pattern, commands)[0] : commands.find((command) => matches(pattern, command));
}

/** Every command that the fact would have made unnecessary. */
export function wasteIn<Each extends Command>({ needed }: Detector, commands: readonly Each[]): Each[] {
  return needed.flatMap((pattern) => allMatches(pattern, commands));
}

/** Whether a task tested a `contradict` pattern: by running the remedy with success, or by meeting the failure. */
function isUpheld(pattern: CommandPattern, commands: readonly Command[], predicted: boolean): boolean {
  if (pattern.name === undefined || pattern.outcome === 'ok' || pattern.outcome === undefined) return predicted;
  const { name, folder, command } = pattern;
  return firstMatch({ name, folder, command, outcome: 'ok' }, commands) !== undefined;
}

function describe({ line, error }: Command): string {
  return (error === undefined ? line : `${line} → ${error}`).slice(0, 200);
}

/** Undefined if the task did not exercise the fact. */
export function detect(detector: Detector, commands: readonly Command[]): Findings | undefined {
  const find = (pattern: CommandPattern): Command | undefined => firstMatch(pattern, commands);
  const waste = detector.needed.map(find).find(Boolean);
  const against = detector.contradict.map(find);
  // If the remedy failed and the original command then worked, count it against the remedy only. Few tasks try the
  // original command, so a few broken machines would soon give that claim a streak of contradictions.
  const contradiction = against.find((command) => command && command.status !== 'ok') ?? against.find(Boolean);
  const confirmed = !contradiction && detector.confirm.length > 0 && detector.confirm.every(find);
  const example = contradiction ?? waste;
  if (!example && !confirmed && detector.scope.length > 0 && !detector.scope.some(find)) return undefined;

  const needed = waste !== undefined;
  const upheld: number[] = [];
  detector.contradict.forEach((pattern, at) => {
    if (!against[at] && isUpheld(pattern, commands, confirmed || needed)) upheld.push(at);
  });
  const findings: Findings = { confirmed, needed, upheld };
  if (contradiction) findings.contradicted = against.indexOf(contradiction);
  if (example) findings.detail = describe(example);
  return findings;
}
