import { type ReactNode, use } from 'react';
import { describeDashboard } from '@economizer/contracts/api/dashboard';
import { Notify } from '../frame/notices';
import { call } from '../server/queries';

/** `name` says what the file holds, and goes into its name. */
export function DownloadCsv({ name, csv }: { name: string; csv: () => Promise<string> }): ReactNode {
  const notify = use(Notify);
  const download = async (): Promise<void> => {
    const [text, { synthetic }] = await Promise.all([csv(), call(describeDashboard, {})]);
    // Reading a response as text drops its byte-order mark.
    const href = URL.createObjectURL(new Blob([text.replace(/^\uFEFF?/, '\uFEFF')], { type: 'text/csv' }));
    const file = `economizer-${synthetic ? 'synthetic-' : ''}${name.toLowerCase().replace(/\W+/g, '-')}.csv`;
    Object.assign(document.createElement('a'), { href, download: file }).click();
    URL.revokeObjectURL(href);
  };
  const tell = (error: unknown): void => notify({ text: (error as Error).message, tone: 'bad' });
  return (
    <button className="download" title={name} onClick={() => void download().catch(tell)}>
      Download CSV
    </button>
  );
}
