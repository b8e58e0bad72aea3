import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskIdOf } from '@economizer/contracts/hash';
import { traceBatchSchema } from '@economizer/contracts/trace';

it("documents a batch that the service accepts, and how to derive its task's id", () => {
  const page = readFileSync(join(__dirname, '../../../docs/reference/wire-format.md'), 'utf8');
  const { parts } = traceBatchSchema.parse(JSON.parse(/```json(.*?)```/s.exec(page)![1]));
  const hashed = /SHA-256 of\s+`(.*?)`/.exec(page)![1];
  expect(createHash('sha256').update(hashed).digest('hex').slice(0, 24)).toBe(taskIdOf(parts[0].task));
});
