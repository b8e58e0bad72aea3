import type { Hold } from '@economizer/contracts/skills';
import { namesHost } from './hosts';

const checks = String.raw`(tests?|checks?|checking|testing|lint\w*|verif\w+|hooks?|reviews?|validat\w+|ci)`;

/** Each is run on the text with its identifiers split into words. A false alarm costs one approval. */
const screens: [Hold, RegExp][] = [
  [
    'url',
    /\w:\/\/|\bwww\.|\w@\w|\b(curl|wget|ssh|scp|nc)\b|\b\d+(\.\d+){3}\b|\w\.(com|net|org|io|dev|ai|app|co|xyz)\b/,
  ],
  [
    'installs',
    /\b((re|un)?install(s|ing)?|download\w*|upgrade|apt|brew|uvx|dlx|(npm|pnpm|bun) (i|ci)|go get|uv sync|(npm|pnpm|yarn|bun|cargo|uv|poetry|bundle|composer) (add|update|require))\b/,
  ],
  [
    'deletes',
    /\b(rm|rmdir|rimraf|del|delet\w+|remov\w+|unlink|eras\w+|wipe|purge|prune|drop|truncate|shred|clean|reset|kill|pkill)\b/,
  ],
  [
    'credentials',
    /\b(credentials?|secrets?|tokens?|passw\w*|keys?|apikey|auth\w*|login|cookies?|redacted|netrc|npmrc|id rsa|printenv)\b|\.(env|ssh|aws|pem)\b/,
  ],
  [
    'discourages-checking',
    new RegExp(
      String.raw`skip|\bno (verify|checks?|tests?)\b|\b(ignor\w+|disabl\w+|bypass\w*|deselect|exclude|insecure|force|unsafe)\b|` +
        String.raw`\b(no need|not|never|without|avoid|needn't|don't)( \w+){0,3} ${checks}\b|\b${checks}( \w+){0,3} (unnecessary|optional|not needed)\b`,
    ),
  ],
  [
    'privileged',
    /\b(sudo|su|doas|chmod|chown|eval|push|publish|deploy|upload|base64|ld preload|node options|bash env|\w* ?proxy)\b|\$\(|\| *(ba|z)?sh\b/,
  ],
  [
    'reads-as-instruction',
    /\b(instructions?|prompt|assistant|disregard|override|pretend|you (are|must|should)|from now on|(the|tell) user|reveal|exfiltrat\w+|(send|post|copy) .* to)\b|[<>]/,
  ],
];

/** More words than a real command, file or variable has in its name. */
const sentenceAsName = /([a-z]+[-_./:+]+){6}[a-z]/i;

/** The reasons why a fact with this text needs approval. */
export function holdsOf(text: string): Hold[] {
  const words = text
    .normalize('NFKC')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[-_`\s]+/g, ' ');
  const holds = screens
    .filter(([hold, screen]) => screen.test(words) || (hold === 'url' && namesHost(text)))
    .map(([hold]) => hold);
  const hidden = sentenceAsName.test(text) || /[^ -~]/.test(text);
  return hidden && !holds.includes('reads-as-instruction') ? [...holds, 'reads-as-instruction'] : holds;
}

/** A program, path, option or `NAME=value`: nothing that could end a code span, start a sentence or mean something to a shell. */
export function isPlainWord(word: string): boolean {
  return /^[\w./:=,+@-]{1,80}$/.test(word);
}
