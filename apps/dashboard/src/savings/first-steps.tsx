import type { ReactNode } from 'react';
import { Card } from '../parts/card';

const firstSteps = [
  ['Learn from past sessions', 'economizer import'],
  ['Run an agent under its policy', 'economizer run -- claude -p "fix the failing test"'],
  ['Use it in daily work', 'economizer install claude-code'],
  ['Or look around on synthetic data', 'economizer demo'],
];

export function FirstSteps(): ReactNode {
  return (
    <Card title="No tasks yet" note="Run one of these in a terminal. This page fills as tasks arrive.">
      <ul className="steps">
        {firstSteps.map(([purpose, command]) => (
          <li key={command}>
            {purpose} <code>{command}</code>
          </li>
        ))}
      </ul>
    </Card>
  );
}
