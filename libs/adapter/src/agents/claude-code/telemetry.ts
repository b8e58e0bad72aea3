import { basename } from 'node:path';
import { shellWord } from '@economizer/format/shell';
import { readText } from '../../files';
import { execOwn, fromPath } from '../../host/hook-command';
import type { Env } from '../../options';
import type { Exporter } from '../agent';
import { managedFiles, managedFolder } from './settings';

/** Managed settings that have Claude Code export its usage. By its own defaults, no prompt or tool text is in it. */
export function telemetrySettings({ url, token }: Exporter): { env: Env; otelHeadersHelper?: string } {
  const env = {
    CLAUDE_CODE_ENABLE_TELEMETRY: '1',
    OTEL_LOGS_EXPORTER: 'otlp',
    // They would go to the same address, which takes only logs.
    OTEL_METRICS_EXPORTER: 'none',
    OTEL_TRACES_EXPORTER: 'none',
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_METRICS_INCLUDE_REPOSITORY: 'true',
    OTEL_METRICS_INCLUDE_ENTRYPOINT: 'true',
  };
  if (token) return { env: { ...env, OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer ${token}` } };
  const command = `${execOwn('economizer', 'token header')}; ${fromPath('token header')}`;
  return { env, otelHeadersHelper: `export ECONOMIZER_URL=${shellWord(url)}; ${command}` };
}

/** In the roll-out's folder, or in this machine's own. */
export function setsTelemetry(folder: string): boolean {
  return [folder, managedFolder]
    .flatMap(managedFiles)
    .some(
      (file) =>
        basename(file) !== 'economizer.json' &&
        /"(?:OTEL_|otel|CLAUDE_CODE_ENABLE_TELEMETRY)/.test(readText(file) ?? ''),
    );
}
