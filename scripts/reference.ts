// Writes the tables that come from schemas into the manual, between `<!-- NAME -->` and `<!-- end -->`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import type { z } from 'zod';
import type { Route } from '@economizer/contracts/api/route';
import { modelEnvSchema } from '@economizer/models/config';
import { serviceEnvSchema } from '@economizer/platform/service/config';
import { presetSettings, settingOf, settingSchemas } from '@economizer/policy/settings';
import { accessEnvSchema } from '../apps/api/src/access/settings';

const root = join(__dirname, '..');
const code = (value: unknown): string =>
  value === undefined ? '' : `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '-'), ...rows].map(line).join('\n');
}

function variables(schema: z.ZodObject): string {
  const rows = Object.entries<z.ZodType>(schema.shape).map(([name, each]) => [
    code(name),
    code(each.safeParse(undefined).data),
    each.description ?? '',
  ]);
  return table(['variable', 'default', 'meaning'], rows);
}

function settings(): string {
  const rows = Array.from(settingSchemas, ([name, { description = '' }]) => {
    const [usual = '', paper = ''] = (['default', 'paper'] as const).map((each) =>
      code(settingOf(presetSettings(each), name)),
    );
    return [code(name), usual, paper === usual ? '' : paper, description];
  });
  return table(['setting', 'default', 'paper, where it differs', 'meaning'], rows);
}

function routes(): string {
  const folder = join(root, 'libs/contracts/src/api');
  const files = readdirSync(folder).filter((file) => !file.includes('.test.'));
  const exported = files.flatMap(
    (file) => Object.values(createRequire(__filename)(join(folder, file)) as object) as unknown[],
  );
  const all = exported.filter((each): each is Route => typeof each === 'object' && each !== null && 'summary' in each);
  const rows = all
    .sort((a, b) => (`${a.path} ${a.method}` < `${b.path} ${b.method}` ? -1 : 1))
    .map(({ method, path, access, summary }) => [code(`${method} ${path}`), [access].flat().join(', '), summary]);
  return table(['route', 'role', 'what it does'], rows);
}

const tables: Record<string, (() => string) | undefined> = {
  settings,
  routes,
  service: () => variables(serviceEnvSchema),
  access: () => variables(accessEnvSchema),
  model: () => variables(modelEnvSchema),
};

const referencePages = ['settings.md', 'api.md', 'security.md'].map((page) => join(root, 'docs/reference', page));

async function main(): Promise<void> {
  for (const filepath of referencePages) {
    const before = readFileSync(filepath, 'utf8');
    const filled = before.replace(/<!-- (\w+) -->.*?<!-- end -->/gs, (whole, name: string) => {
      const made = tables[name]?.();
      return made ? `<!-- ${name} -->\n\n${made}\n\n<!-- end -->` : whole;
    });
    const after = await format(filled, { ...(await resolveConfig(filepath)), filepath });
    if (after === before) continue;
    if (process.argv.includes('--check')) throw new Error(`${filepath} is out of date. Run \`npm run docs\`.`);
    writeFileSync(filepath, after);
  }
}

void main();
