import type { ReactNode } from 'react';
import type { TextTable as Cells } from '@economizer/format/text-table';
import { Sentence } from './card';

export interface Column<Row> {
  head: ReactNode;
  cell: (row: Row) => ReactNode;
  /** Text: it takes the room and wraps. Number: aligned right. Actions: buttons, under no visible heading. */
  kind?: 'text' | 'number' | 'actions';
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  /** Needed where rows have buttons, so that an open dialog stays with its row when the list changes. */
  keyOf?: (row: Row) => string;
  empty?: ReactNode;
}

export function Table<Row>({ label, rows, columns, keyOf, empty }: Props<Row>): ReactNode {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column !== false);
  return (
    // Focusable, so that a keyboard can scroll it sideways in a narrow window.
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {shown.map(({ head, kind }, index) => (
              <th key={index} scope="col" className={kind}>
                {kind === 'actions' ? <span className="unseen">{head}</span> : head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, place) => (
            <tr key={keyOf?.(row) ?? place}>
              {shown.map(({ head, cell, kind }, index) => (
                <td key={index} className={kind}>
                  {kind !== 'text' && kind !== 'actions' && <span className="head">{head}</span>}
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Each row is a name, figures and a text. `first` draws the name. */
export function TextTable({
  title,
  header,
  rows,
  first = String,
}: Cells & { first?: (name: string) => ReactNode }): ReactNode {
  const columns = header.map((head, index): Column<string[]> => {
    if (index === 0) return { head, cell: ([name = '']) => first(name) };
    if (index < header.length - 1) return { head, kind: 'number', cell: (row) => row[index] };
    return { head, kind: 'text', cell: (row) => <Sentence text={row[index] ?? ''} /> };
  });
  return <Table label={title} rows={rows} columns={columns} />;
}
