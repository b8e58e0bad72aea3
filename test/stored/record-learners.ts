import { writeFileSync } from 'node:fs';
import { learners } from '@economizer/policy/learners';
import { nextRecord, readRecord, recordFile } from './behaviour';

// Records how the learners behave today. With --release, also that their versions are released.

const record = nextRecord(readRecord(), learners);
if (process.argv.includes('--release')) for (const entry of Object.values(record)) entry.released = entry.version;
writeFileSync(recordFile, `${JSON.stringify(record, undefined, 2)}\n`);
