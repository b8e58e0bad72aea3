import { createContext, type ReactNode, useEffect, useState } from 'react';
import { Sentence } from '../parts/card';

interface Notice {
  text: string;
  tone: 'good' | 'warn' | 'bad';
}

const shownMs = 6_000;

export const Notify = createContext<(notice: Notice) => void>(() => undefined);

/** Tells what came of an action, whose button may be gone by then. A warning or a failure stays until it is dismissed. */
export function Notices({ children }: { children: ReactNode }): ReactNode {
  const [notice, setNotice] = useState<Notice>();
  useEffect(() => {
    const timer = notice?.tone === 'good' ? setTimeout(() => setNotice(undefined), shownMs) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <Notify value={setNotice}>
      {children}
      <div role="status">
        {notice && (
          <p className={`notice ${notice.tone}`}>
            <span>
              <Sentence text={notice.text} />
            </span>
            <button onClick={() => setNotice(undefined)}>Dismiss</button>
          </p>
        )}
      </div>
    </Notify>
  );
}
