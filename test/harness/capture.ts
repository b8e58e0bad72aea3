import { callEventSchema } from '@economizer/contracts/trace';
import { captureCall, type RawCall } from '@economizer/traces/capture/call';
import { Workspace } from '@economizer/traces/capture/workspace';

export const root = '/home/ann/My Projects/café';
export const capture = (call: Partial<RawCall>, workspace = new Workspace(root)) =>
  callEventSchema.parse(captureCall({ tool: 'Bash', input: {}, output: '', ...call }, workspace));
export const shell = (command: string, output = '', exitCode = 1) => capture({ input: { command }, output, exitCode });
export const sent = (event: unknown) => JSON.stringify(event);
