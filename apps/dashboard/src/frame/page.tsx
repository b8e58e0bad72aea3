import type { ReactNode } from 'react';

interface Props {
  title: string;
  lead?: ReactNode;
  /** Filters or buttons, beside the title. */
  controls?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, controls, children }: Props): ReactNode {
  return (
    <>
      <title>{`${title} · Economizer`}</title>
      <div className="heading">
        <div>
          <h1>{title}</h1>
          {lead && <p className="quiet">{lead}</p>}
        </div>
        {controls && <div className="row">{controls}</div>}
      </div>
      {children}
    </>
  );
}
