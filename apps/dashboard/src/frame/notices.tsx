import { createContext, type ReactNode, useEffect, useState } from 'react';

interface Notice {
  text: string;
  failed?: boolean;
}

const shownMs = 6_000;

export const Notify = createContext<(notice: Notice) => void>(() => undefined);

/** Tells what came of an action, whose button may be gone by then. A failure stays until it is dismissed. */
export function Notices({ children }: { children: ReactNode }): ReactNode {
  const [notice, setNotice] = useState<Notice>();
  useEffect(() => {
    const timer = notice && !notice.failed ? setTimeout(() => setNotice(undefined), shownMs) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <Notify value={setNotice}>
      {children}
      <div role="status">
        {notice && (
          <p className={`notice ${notice.failed ? 'bad' : 'good'}`}>
            {notice.text}
            <button onClick={() => setNotice(undefined)}>Dismiss</button>
          </p>
        )}
      </div>
    </Notify>
  );
}
