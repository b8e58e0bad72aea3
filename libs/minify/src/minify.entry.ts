import type * as api from './api';
import * as blocks from './patch/blocks';
import * as files from './patch/files';
import * as patching from './patch/patch';
import * as minifying from './view/minify';
import * as report from './view/report';

export { Refusal } from './patch/refusal';
export { levels } from './view/transforms';

// Each is checked against its declaration in `api.d.ts`, which is what users compile against.
export const minify: typeof api.minify = minifying.minify;
export const minifyAll: typeof api.minifyAll = minifying.minifyAll;
export const tokenReport: typeof api.tokenReport = report.tokenReport;
export const parseBlocks: typeof api.parseBlocks = blocks.parseBlocks;
export const patch: typeof api.patch = patching.patch;
export const patchFiles: typeof api.patchFiles = files.patchFiles;
