import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/harness/scratch';
import { writeWhole } from '../../files';
import { telemetrySettings } from './telemetry';

it("has a helper that gives the token's header, and asks the PATH once Economizer has moved", () => {
  const [top, url] = [scratchFolder(), 'http://127.0.0.1:1'];
  writeWhole(join(top, 'economizer'), '#!/bin/sh\necho "$ECONOMIZER_URL $*"', 0o755);
  const env = { PATH: top, HOME: top, ECONOMIZER_TOKEN: 'the-token' };
  const outputOf = (line: string) => execFileSync('/bin/sh', ['-c', line], { env, encoding: 'utf8' });
  const helper = telemetrySettings({ url }).otelHeadersHelper!;
  expect(JSON.parse(outputOf(helper))).toEqual({ Authorization: 'Bearer the-token' });
  expect(outputOf(helper.replaceAll('economizer.js', 'gone.js'))).toBe(`${url} token header\n`);
});
