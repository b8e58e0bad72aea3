import { type ReactNode, useId } from 'react';
import { estimateNote } from '@economizer/ledger/reports/estimated';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

const bases = {
  measured: { tone: 'good', meaning: 'Compared with a control group, with an interval.' },
  computed: { tone: 'info', meaning: 'Arithmetic on recorded runs. It holds no change in behaviour.' },
  estimated: { tone: 'warn', meaning: estimateNote },
  'upper bound': { tone: 'warn', meaning: 'The most that could have been saved.' },
} as const;

/** What kind of figure something is. */
export type Basis = keyof typeof bases;

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function BasisLabel({ basis }: { basis: Basis }): ReactNode {
  const { tone, meaning } = bases[basis];
  return (
    <span className={`badge ${tone}`} title={meaning}>
      {basis}
    </span>
  );
}

interface CardProps {
  title: ReactNode;
  basis?: Basis;
  note?: ReactNode;
  controls?: ReactNode;
  children?: ReactNode;
}

export function Card({ title, basis, note, controls, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className="card stack" aria-labelledby={id} tabIndex={-1}>
      <div className="heading">
        <div>
          <h2 id={id}>
            {title} {basis && <BasisLabel basis={basis} />}
          </h2>
          {note && <p className="quiet">{note}</p>}
        </div>
        {controls && <div className="row">{controls}</div>}
      </div>
      {children}
    </section>
  );
}

interface StatProps {
  label: string;
  basis?: Basis;
  /** Absent where it is not known. */
  value: string | undefined | null;
  absent?: string;
  /** An estimate whose interval holds zero is no result, and must not look like one. */
  tentative?: boolean;
  children?: ReactNode;
}

export function Stat({ label, basis, value, absent = 'Unknown', tentative, children }: StatProps): ReactNode {
  return (
    <div className="stat" role="group" aria-label={label}>
      <p className="label">
        {label} {basis && <BasisLabel basis={basis} />}
      </p>
      <p className={`value ${value ? '' : 'absent'} ${tentative ? 'tentative' : ''}`}>{value ?? absent}</p>
      {children && <div className="quiet">{children}</div>}
    </div>
  );
}

export function Banner({ tone, alert, children }: { tone: Tone; alert?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className={`banner ${tone}`} role={alert ? 'alert' : undefined}>
      {children}
    </div>
  );
}

/** An empty list, with what to do next. */
export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      <p className="quiet">{children}</p>
    </div>
  );
}

/** Pairs of a name and its value. Those with no value are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          Boolean(value) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A sentence in which backticks enclose code. Every piece stays text, and the backticks are still there to copy. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <code key={index}>
        <span className="unseen">`</span>
        {piece}
        <span className="unseen">`</span>
      </code>
    ),
  );
}

export function Meter({ share }: { share: number }): ReactNode {
  return (
    <span className="meter" aria-hidden>
      <span style={{ width: `${Math.min(1, Math.max(0, share)) * 100}%` }} />
    </span>
  );
}
