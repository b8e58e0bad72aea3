import type { ReactNode } from 'react';
import type { Delivery } from '@economizer/contracts/delivery';
import type { LeverMode } from '@economizer/contracts/settings';
import { Banner, Sentence, type Tone } from './card';

// Where what a page shows does not reach agents, these say so, in the server's words.

export function toneOf(delivery: Delivery | undefined, usual: Tone): Tone {
  return delivery && delivery.served !== 'fully' ? 'warn' : usual;
}

export function Caveat({ text }: { text: string | undefined }): ReactNode {
  return (
    text && (
      <p className="caveat">
        <Sentence text={text} />
      </p>
    )
  );
}

export function LeverNotice({ mode, notice = '' }: { mode: LeverMode; notice?: string }): ReactNode {
  const lead = `This lever ${mode === 'off' ? 'is off' : 'only observes'}, so nothing here reaches agents. `;
  const text = mode === 'on' ? notice : lead + notice;
  return (
    text && (
      <Banner tone="warn">
        <Sentence text={text} />
      </Banner>
    )
  );
}
