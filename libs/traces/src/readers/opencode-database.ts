import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type Libsql from 'libsql';
import { parseJson } from '@economizer/contracts/json';
import { openCode } from './opencode';
import { Transcript } from './transcript';

/** Builds other than releases add their channel to the name. */
export const openCodeDatabase = /^opencode.*\.db$/i;

type Row = Record<string, string | null>;

/** Each session in OpenCode's SQLite file, read as its export would be. OpenCode may be running: nothing is written. */
export function sessionsIn(file: string): Transcript[] {
  // A native module, which only this format needs.
  const Database = createRequire(__filename)('libsql') as typeof Libsql;
  const database = new Database(`${pathToFileURL(file).href}?mode=ro`);
  try {
    const query = (sql: string): ((...values: unknown[]) => Row[]) => {
      const statement = database.prepare(sql);
      return (...values) => statement.all(values) as Row[];
    };
    const sessions = query(
      'select id, parent_id, directory, version, permission from session order by time_created, id',
    );
    const messagesOf = query('select id, data from message where session_id = ? order by time_created, id');
    const partsOf = query('select data from part where message_id = ? order by id');

    return sessions().map(({ id, parent_id: parentID, directory, version, permission }) => {
      const transcript = new Transcript([openCode]);
      transcript.read({
        info: { id, parentID, directory, version, permission: parseJson(permission ?? '') },
        messages: [],
      });
      for (const message of messagesOf(id)) {
        const parts = partsOf(message.id).map(({ data }) => data);
        transcript.readLine(`{"info":${message.data ?? ''},"parts":[${parts.join(',')}]}`);
      }
      transcript.flush();
      return transcript;
    });
  } finally {
    database.close();
  }
}
