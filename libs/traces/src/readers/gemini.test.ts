import { gemini, geminiCall } from './gemini';
import { Transcript } from './transcript';

let ids = 0;
const user = (text: string) => ({ id: ids++, type: 'user', content: [{ text }] });
const reply = () => ({ id: ids++, type: 'gemini', content: '', model: 'm', tokens: { input: 9, output: 1 } });
const copy = (text: string) => ({ id: ids++, type: 'gemini', content: [{ text }] });

function tasksOf(...records: object[]) {
  const transcript = new Transcript([gemini]);
  transcript.read([{ sessionId: 's', projectHash: 'p' }, user('<session_context>'), ...records]);
  return transcript.recording!.tasks.map(({ events }) => events.map(({ type }) => type));
}

describe('Gemini CLI', () => {
  it('begins a task at a prompt that opens with a tag, and none at its own nudge', () => {
    const tasks = tasksOf(
      user('Mend it.'),
      reply(),
      user('System: Potential loop detected.'),
      reply(),
      user('<task>More</task>'),
      reply(),
    );
    expect(tasks).toEqual([['request', 'request'], ['request']]);
  });

  it('begins no task at the prompts that a compaction writes again', () => {
    const rewritten = [
      user('A summary.'),
      copy('Got it. Thanks for the additional context!'),
      user('Mend it.'),
      { $patch: { removeIds: [1] } },
    ];
    expect(tasksOf(user('Mend it.'), reply(), ...rewritten, reply())).toEqual([['request', 'compaction', 'request']]);
  });

  it("finds the exit code ahead of a hook's note", () => {
    const shown =
      '<untrusted_context>\nOutput: bad\nExit Code: 3\n</untrusted_context>\n\n<hook_context>A note.</hook_context>';
    expect(geminiCall('run_shell_command', {}, shown, false)).toMatchObject({ output: 'bad', exitCode: 3 });
  });
});
