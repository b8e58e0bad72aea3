// A program on the Codex SDK:  node codex.mjs '{"prompts": [...], "resume": ID}'. It prints each event.
import { Codex } from '@openai/codex-sdk';
import { launcher } from '../../../dist/sdk.js';

const { prompts, resume, isAlone, verify } = JSON.parse(process.argv[2]);
const codex = new Codex(isAlone ? {} : { codexPathOverride: launcher('codex', { verify }) });
// Codex's own sandbox needs user namespaces, which not every machine that runs the tests allows.
const options = { sandboxMode: 'danger-full-access', approvalPolicy: 'never' };
const thread = resume ? codex.resumeThread(resume, options) : codex.startThread(options);
for (const prompt of prompts)
  for await (const event of (await thread.runStreamed(prompt)).events) console.log(JSON.stringify(event));
