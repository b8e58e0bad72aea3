import { scratchFolder } from '../../../../../test/harness/scratch';
import { writeWhole } from '../../files';
import { CappedRuns } from '../../host/capped-runs';
import type { Opening } from '../../host/host';
import { transcriptOf } from './folders';
import { CopilotTranslator } from './translator';

/** Whether the first of the hooks opens the conversation as a new one, which alone gets a policy. */
async function opensAsNew(event: string, source: string | undefined, transcript?: string) {
  const env = { HOME: scratchFolder() };
  if (transcript !== undefined) writeWhole(transcriptOf(env, 's'), `{"type":"${transcript}"}\n`);
  const openings: Opening[] = [];
  const host: any = {
    capped: new CappedRuns(),
    has: () => false,
    open: async (opening: Opening) => void openings.push(opening),
  };
  await new CopilotTranslator(host).hook({ event, payload: { sessionId: 's', source }, env, hasOwnEnv: true });
  return openings[0].isNew;
}

it.each([
  ['new', undefined, true],
  ['new', 'session.start', true],
  ['resume', 'assistant.message', false],
])(
  "tells a %s conversation (transcript: %s) whether the session's hook or the prompt's comes first",
  async (source, transcript, isNew) => {
    const first = [
      opensAsNew('sessionStart', source, transcript),
      opensAsNew('userPromptSubmitted', undefined, transcript),
    ];
    expect(await Promise.all(first)).toEqual([isNew, isNew]);
  },
);
