// Appends to an embedded platform until it is killed, and prints each number once its write has resolved.
import { openPlatform } from '@economizer/platform/open';

void openPlatform({ dataFolder: process.argv[2]! }).then(async ({ events }) => {
  for (let seq = (await events.head('stream')) + 1; seq < 100_000; seq++) {
    await events.append('stream', [{ seq, at: seq, event: 'x'.repeat(1_000) }]);
    console.log(`stored ${seq}`);
  }
});
