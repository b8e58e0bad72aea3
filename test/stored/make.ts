import { deepStrictEqual } from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { streamEventSchema } from '@economizer/contracts/events';
import { organisationEventSchema, organisationStream } from '@economizer/contracts/organisation';
import { version } from '../../package.json';
import { modelFact } from '../faults/load';
import { economizerJson } from '../harness/cli';
import { startModel } from '../harness/model/server';
import { scratchFolder } from '../harness/scratch';
import { startServers } from '../../scripts/cluster/servers';
import { startService } from '../harness/service';
import { factsOf, timeless } from './facts';
import { Sample } from './sample';
import { tellStory } from './story';

// Makes this release's sample of stored data. Those of earlier releases stay as they are.

const sample = new Sample(version);

async function makeEmbedded() {
  const model = await startModel(() => ({ text: JSON.stringify({ facts: [modelFact] }) }));
  const env = { ...timeless, ECONOMIZER_MODEL: 'scripted', ECONOMIZER_MODEL_URL: `${model.url}/v1` };
  const service = await startService('embedded', { env });
  await tellStory(service);
  await economizerJson(['data', 'export', sample.exportFile], { env: service.env });
  const streams: [string, number][] = sample.exportedLines()[0].heads;
  const heads = Object.fromEntries(streams.filter(([stream]) => stream !== organisationStream));
  const facts = await factsOf(service.api, heads);
  await service.stop();
  await model.stop();
  sample.saveFolder(join(service.dataFolder, 'data'));
  return { heads, facts };
}

function checkKinds() {
  const stored = sample.exportedLines().filter(({ kind }) => kind === 'event');
  for (const schema of [streamEventSchema, organisationEventSchema]) {
    const own = stored.filter(({ stream }) => (stream === organisationStream) === (schema === organisationEventSchema));
    // A correction is stored as a patch. The earlier samples have whole ones.
    const kinds = schema.options.map(({ shape }) => shape.type.value).filter((kind) => kind !== 'task-corrected');
    const missing = kinds.filter((kind) => !own.some(({ recorded }) => recorded.event.type === kind));
    if (missing.length > 0) throw new Error(`The sample has no ${missing.join(', ')}. Add it in story.ts.`);
  }
}

async function main() {
  mkdirSync(dirname(sample.exportFile), { recursive: true });
  const { heads, facts } = await makeEmbedded();
  checkKinds();

  const servers = await startServers(scratchFolder());
  await economizerJson(['data', 'import', sample.exportFile], { env: servers.env });
  const service = await startService('embedded', { env: { ...timeless, ...servers.env } });
  deepStrictEqual(await factsOf(service.api, heads), facts);
  await service.stop();
  await sample.saveMongodb(servers.target.mongodbUrl);
  await servers.stop();
  writeFileSync(sample.factsFile, `${JSON.stringify({ heads, facts }, undefined, 2)}\n`);
  console.log(`Wrote the sample of release ${version}, with ${facts.totals.tasks} tasks.`);
}

main().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
