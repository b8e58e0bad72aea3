import { showsSourceViews } from '../suite/source-views';
import { useStage } from '../suite/stage';
import { pi } from './driver';

showsSourceViews(pi, useStage(pi), {
  read: (path, limit) => ({ name: 'read', input: { path, limit } }),
  edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
});
