import { showsSourceViews } from '../suite/source-views';
import { useStage } from '../suite/stage';
import { opencode } from './driver';

showsSourceViews(opencode, useStage(opencode), {
  read: (filePath, limit) => ({ name: 'read', input: { filePath, limit } }),
  edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
});
