import { parseJson } from '@economizer/format/json';
import { fields, text } from '../fields';

type Reader = (content: string) => string[];

/** Each pattern's first group is a name. */
const matching =
  (...patterns: RegExp[]): Reader =>
  (content) =>
    patterns.flatMap((pattern) => Array.from(content.matchAll(pattern), ([, name = '']) => name));

function jsonNames(content: string): string[] {
  const manifest = fields(parseJson(content));
  const lists = Object.keys(manifest).filter((key) =>
    /^(?:scripts|tasks|targets|bin|require.*)$|ependencies$/.test(key),
  );
  return [text(manifest.name) ?? '', ...lists.flatMap((key) => Object.keys(fields(manifest[key])))];
}

const keys = matching(/^"?([\w.:-]+)"? *=/gm);
const ownName = matching(/^name *= *["']([\w.-]+)/gm);
const requirements = matching(/(?:^|[[,])[ \t]*["']([A-Za-z][\w.-]*)(?=["' <>=~!;[])/gm);
const requirementLists = matching(/^(?:dependencies|requires) *= *(\[(?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*)/gm);

function tomlNames(content: string): string[] {
  return content.split(/^(?=\[)/m).flatMap((table) => {
    const title = /^\[+([^\]\n]*)/.exec(table)?.[1] ?? '';
    if (/(?:optional-dependencies|dependency-groups)$/.test(title)) return [...keys(table), ...requirements(table)];
    if (/(?:dependencies|packages|scripts|tasks|features|^tools)$/.test(title)) return keys(table);
    if (!/^(?:package|project|bin|test|bench|example|build-system|tool\.poetry)$/.test(title)) return [];
    return [...ownName(table), ...requirementLists(table).flatMap(requirements)];
  });
}

const yamlSections = matching(/^(?:services|tasks|(?:dev_)?dependencies):.*((?:\n(?:[ #].*)?)*)/gm);

/** The keys one level below `services`, `tasks` or `dependencies`. */
function yamlNames(content: string): string[] {
  return yamlSections(content).flatMap((section) => {
    const indent = /^ +(?=\w)/m.exec(section)?.[0] ?? '';
    return matching(new RegExp(`^${indent}(\\w[\\w.:-]*):(?!\\S)`, 'gm'))(section);
  });
}

const targets = matching(/^(\w[\w./ -]*):(?![:=]*=)/gm);

const readers: [file: string, Reader][] = [
  [String.raw`(?:package|composer|deno|project)\.json`, jsonNames],
  [String.raw`(?:pyproject|Cargo|pixi|\.?mise)\.toml|Pipfile`, tomlNames],
  [String.raw`(?:(?:docker-)?compose|Taskfile|pubspec)\.ya?ml`, yamlNames],
  [String.raw`(?:GNUm|[Mm])akefile|[\w-]+\.mk`, (content) => targets(content).flatMap((line) => line.split(' '))],
  [String.raw`\.?[Jj]ustfile`, matching(/^@?([A-Za-z][\w-]*)(?: [^:\n]*)?:(?!=)/gm)],
  [String.raw`requirements[\w-]*\.(?:txt|in)|\.tool-versions`, matching(/^([A-Za-z][\w.-]*)(?![\w.+:/-])/gm)],
  [String.raw`tox\.ini`, matching(/^\[testenv:([\w.-]+)/gm)],
  // A module's path begins with a host, which is left out.
  [String.raw`go\.mod`, matching(/^(?:module |require |\t)[\w.-]+\/([\w./-]+)/gm)],
  [String.raw`Gemfile|Rakefile|[\w-]+\.rake`, matching(/^[ \t]*(?:gem|task|namespace)[ (][:'"]?([\w-]+)/gm)],
  [String.raw`pom\.xml`, matching(/<(?:artifactId|module)>([\w.-]+)</g, /<profile>\s*<id>([\w.-]+)</g)],
  [String.raw`build\.gradle(?:\.kts)?`, matching(/(?:^task |tasks\.(?:register|create)(?:<\w+>)?\(["'])(\w+)/gm)],
  [String.raw`[\w.-]+\.[cf]sproj`, matching(/<PackageReference Include="([\w.-]+)"/g)],
  [String.raw`CMakeLists\.txt`, matching(/^[ \t]*add_(?:executable|library|custom_target)\(([\w-]+)/gm)],
  [String.raw`BUILD(?:\.bazel)?`, matching(/^ {4}name = "([\w.-]+)"/gm)],
];

/** Matches a manifest's file name. The group that matches tells which kind it is. */
export const manifestName = new RegExp(`^(?:${readers.map(([file]) => `(${file})`).join('|')})$`);

/** The scripts, targets and dependencies that a manifest names. What they are set to may be secret, and is not read. */
export function namesInManifest(file: string, content: string): string[] {
  const kind = manifestName.exec(file)?.indexOf(file, 1) ?? 0;
  return readers[kind - 1]?.[1](content.replace(/^\uFEFF|\r/g, '')) ?? [];
}
