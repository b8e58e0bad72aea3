import { workerData } from 'node:worker_threads';
import { type Assignment, readShare } from './share';

const assignment = workerData as Assignment;
for (const reading of readShare(assignment)) assignment.port.postMessage(JSON.stringify(reading));
