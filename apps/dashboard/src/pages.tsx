import type { ReactNode } from 'react';
import { Link, Navigate, Route, Routes } from 'react-router';
import { Budgets } from './budgets/budgets';
import { Conversation } from './conversations/conversation';
import { Conversations } from './conversations/list';
import { Fleet } from './fleet/fleet';
import { Frame } from './frame/frame';
import { Page } from './frame/page';
import { Loops } from './loops/loops';
import { Empty } from './parts/card';
import { RepositoryPolicy } from './policy/policy';
import { Repository } from './repository/repository';
import { Overview } from './savings/overview';
import { OwnSpend } from './savings/own-spend';
import { Plan } from './savings/plan';
import { Repositories } from './savings/repositories';
import { RepositorySavings } from './savings/repository-savings';
import { useSession } from './session/session';
import { Settings } from './settings/settings';
import { SwitchNotice } from './settings/switch-notice';
import { Approvals } from './skills/approvals';
import { Skill } from './skills/skill';
import { Skills } from './skills/skills';
import { Task } from './tasks/task';
import { Tasks } from './tasks/tasks';
import { Tools } from './tools/tools';
import { Trials } from './trials/trials';

const plan = (
  <Page title="Plan" lead="What to turn on next, by what it would have saved so far.">
    <SwitchNotice />
    <Plan />
  </Page>
);

const trials = (
  <Page title="Trials" lead="Any lever can be tried on half of the conversations first.">
    <Trials />
  </Page>
);

const settings = (
  <Page title="Settings" lead="For every repository that has no setting of its own.">
    <Settings />
  </Page>
);

const notFound = (
  <Page title="No such page">
    <Empty title="Nothing is at this address">
      Go to the <Link to="/">overview</Link>.
    </Empty>
  </Page>
);

export function Pages(): ReactNode {
  if (!useSession().viewer) {
    return (
      <Routes>
        <Route element={<Frame />}>
          <Route path="mine" element={<OwnSpend />} />
          <Route path="budgets" element={<Budgets />} />
          <Route path="conversations" element={<Conversations />} />
          <Route path="conversations/:id" element={<Conversation />} />
          <Route path="*" element={<Navigate to="/mine" replace />} />
        </Route>
      </Routes>
    );
  }
  return (
    <Routes>
      <Route element={<Frame />}>
        <Route index element={<Overview />} />
        <Route path="plan" element={plan} />
        <Route path="mine" element={<OwnSpend />} />
        <Route path="budgets" element={<Budgets />} />
        <Route path="repositories" element={<Repositories />} />
        <Route path="repository" element={<Repository />}>
          <Route index element={<RepositorySavings />} />
          <Route path="plan" element={<Plan />} />
          <Route path="policy" element={<RepositoryPolicy />} />
          <Route path="skills" element={<Skills />} />
          <Route path="skills/:id" element={<Skill />} />
          <Route path="tools" element={<Tools />} />
          <Route path="loops" element={<Loops />} />
          <Route path="trials" element={<Trials />} />
          <Route path="tasks" element={<Tasks />} />
          <Route path="settings" element={<Settings />} />
        </Route>
        <Route path="conversations" element={<Conversations />} />
        <Route path="conversations/:id" element={<Conversation />} />
        <Route path="fleet" element={<Fleet />} />
        <Route path="tasks/:id" element={<Task />} />
        <Route path="approvals" element={<Approvals />} />
        <Route path="trials" element={trials} />
        <Route path="settings" element={settings} />
        <Route path="*" element={notFound} />
      </Route>
    </Routes>
  );
}
