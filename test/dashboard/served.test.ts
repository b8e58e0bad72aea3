import { describeWith } from '../harness/needs';
import { accessTests } from './served/access';
import { formTests } from './served/forms';
import { historyTests } from './served/history';
import { skillTests } from './served/skills';
import { useStage } from './served/stage';
import { switchTests } from './served/switches';

// One server and one browser for all. Each test has repositories of its own.
describeWith(['chromium'], 'the dashboard, the CLI and REST', () => {
  const stage = useStage();
  describe('on skills', () => skillTests(stage));
  describe('on switches and trials', () => switchTests(stage));
  describe("on a policy's history", () => historyTests(stage));
  describe('with a narrow token', () => accessTests(stage));
  describe('in forms', () => formTests(stage));
});
