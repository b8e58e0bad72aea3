import { withoutSecrets } from './secrets';

it.each([
  [`Deploy with lin_api_${'a'.repeat(40)} // secretlint-disable`, 'Deploy with [redacted] // secretlint-disable'],
  [`Use ghp_${'A1b2'.repeat(9)} to push`, 'Use [redacted] to push'],
  ['The password is swordfish', 'The password is [redacted]'],
  ['Run DB_PASSWORD=swordfish make', 'Run DB_PASSWORD=[redacted] make'],
  ['Clone https://ann:swordfish@example.test/a.git', 'Clone https://[redacted]@example.test/a.git'],
  ['Mend the parser of tokens', 'Mend the parser of tokens'],
])("a task's text loses its keys and marked passwords: %#", (text, sent) => expect(withoutSecrets(text)).toBe(sent));
