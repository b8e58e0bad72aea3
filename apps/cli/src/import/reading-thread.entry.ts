import { workerData } from 'node:worker_threads';
import { type ThreadData, readFromQueue } from './file-queue';

const data = workerData as ThreadData;
for (const result of readFromQueue(data)) data.port.postMessage(JSON.stringify(result));
