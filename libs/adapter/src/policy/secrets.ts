import { secretRanges } from './secretlint';

const redacted = '[redacted]';

const secretWord = 'token|secret|passw(?:or)?d|passphrase|credential|api[_-]?key|private[_-]?key|access[_-]?key';
const secretEnding = '(?<![a-z])(?:key|pass|pwd|pw|pat|auth|cookie|session|sig|signature|dsn|salt|pin|creds)';
const secretName = `(?:(?:${secretWord})[\\w-]{0,40}|${secretEnding})`;
/** A reference to a variable is no secret, nor is a switch. */
const value = `(?!(?:\\$\\{?[A-Za-z_]\\w*\\}?|true|false|0|1)(?:[\\s'"]|$))(?:"[^"]*"|'[^']*'|[^\\s'"]+)`;

/** What secretlint leaves to context. Each pattern's first group stays. */
const byContext = [
  /(:\/\/)[^\s/]*[^\s/@](?=@)|(:\/\/)[^\s/:@]+:[^\s@]{1,200}(?=@)/g,
  /((?:authorization|cookie)["']?\s{0,3}[:=]\s{0,3}["']?)[^'"\n]+/gi,
  new RegExp(`(-${secretName}:)(?!:)${value}`, 'gi'),
  /(\b(?:bearer|basic) )[\w.~+/=-]{8,}/gi,
  new RegExp(`(${secretName}["']?(?: ?= ?|: |:(?=["'])))${value}`, 'gi'),
  new RegExp(`((?:PASS|PWD|KEY|SALT|CRED|(?<=[a-z])(?:Pass|Pwd|Key))\\w{0,40}=)${value}`, 'g'),
  /(\bpass(?:word|phrase) is )\S+/gi,
  /((?<![^\s='"])[\w.-]{1,60}:)[^\s/@]{1,200}(?=@[\w.-]+[(:/])/g,
  new RegExp(`((?<![\\w-])--?[\\w-]{0,30}${secretName} )(?!-)${value}`, 'gi'),
  new RegExp(`(\\b(?:set|config) [\\w./:-]{0,60}${secretName} )${value}`, 'gi'),
  /((?<![\w-])(?:(?:-u|--user|--proxy-user)[ =]?|-[A-Za-z]{0,4}[uU] ))(?:'[^']*:[^']*'|[^\s:]+:\S+)/g,
  new RegExp(`(\\b(?:mysql\\w*|mariadb|mongo\\w*|sshpass|login|sqlcmd)\\b[^|;&\\n]{0,200}? -p ?)${value}`, 'gi'),
  new RegExp(`(\\b(?:redis|valkey)-cli\\b[^|;&\\n]{0,200}? -a )${value}`, 'g'),
];
/** Also the keys that are cut short, or newer than secretlint's rules. */
const byPrefix =
  /(?<![\w-])(?:(?:[srp]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|pypi-|ya29\.)(?=[\w-]{0,60}[\dA-Z])|AKIA|ASIA|AIza|eyJ)[\w.-]{12,}/g;
const longRun = /[\w+/=-]{20,}/g;
const hexKey = /[\da-f]{32,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
/** Random text changes between digits, capitals and small letters far more often than names do. */
function looksRandom(run: string): boolean {
  const changes = run.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return run.length >= 20 && changes >= 0.27 * run.length;
}

function withoutKeys(text: string): string {
  let rest = '';
  let from = 0;
  for (const [start, end] of secretRanges(text)) {
    if (start >= from) rest += text.slice(from, start) + redacted;
    from = Math.max(from, end);
  }
  return (rest + text.slice(from))
    .replace(byPrefix, redacted)
    .replace(hexKey, redacted)
    .replace(longRun, (run) =>
      looksRandom(run) ? redacted : run.replace(/[^/=]{20,}/g, (part) => (looksRandom(part) ? redacted : part)),
    );
}

/** This process's own secrets are known by value, whatever they look like. Paths and flags are left alone. */
const ownSecrets = Object.entries(process.env).flatMap(([name, secret = '']) =>
  new RegExp(`${secretName}$`, 'i').test(name) && /^[^/~].{7}/.test(secret) && /[^a-z-]/.test(secret) ? [secret] : [],
);

/** For a task's text, which the relevance judge must be able to read. It finds keys and marked passwords, not every secret. */
export function withoutSecrets(text: string): string {
  let rest = text;
  for (const secret of ownSecrets) rest = rest.replaceAll(secret, redacted);
  for (const pattern of byContext) {
    rest = rest.replace(pattern, (_, kept?: string, other?: string) => `${kept ?? other ?? ''}${redacted}`);
  }
  return withoutKeys(rest);
}
