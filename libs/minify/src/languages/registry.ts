import { extname } from 'node:path';
import { go } from './go';
import { java } from './java';
import { javascript, tsx, typescript } from './javascript';
import type { Language } from './language';
import { python } from './python';
import { rust } from './rust';

export const languages = [python, javascript, typescript, tsx, go, java, rust];

const byExtension = new Map(
  languages.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOf(path: string): Language | undefined {
  return byExtension.get(extname(path).toLowerCase());
}
