import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type Libsql from 'libsql';
import { parseJson } from '@economizer/format/json';
import { contentOf, type Fields, fields, list } from '../fields';
import { openCode } from './opencode';
import { Transcript } from './transcript';

/** Builds other than releases add their channel to the name. */
export const openCodeDatabase = /^opencode.*\.db$/i;

type Row = Record<string, string | null>;

/** A row of OpenCode 2's `session_message`, as the messages that version 1 exports. */
function asExported(type: unknown, message: Fields): object[] {
  const { time, model, content, status } = message;
  const { id: modelID, providerID, variant } = fields(model);
  const info = { ...message, role: 'assistant', modelID, providerID, variant };
  if (type === 'user') return [{ info: { role: 'user', time }, parts: [{ type: 'text' }] }];
  if (type === 'compaction' && status === 'completed') {
    const compaction = { info: { role: 'user', time }, parts: [{ type, auto: message.reason === 'auto' }] };
    return message.tokens ? [compaction, { info: { ...info, summary: true, finish: 'stop' } }] : [compaction];
  }
  if (type !== 'assistant') return [];
  const parts = list(content).map((part) => {
    const state = fields(part.state);
    const outcome = { output: contentOf(state.content), error: fields(state.error).message };
    return {
      type: part.type,
      tool: part.name,
      state: { ...state, ...outcome, time: { end: fields(part.time).completed } },
    };
  });
  return [{ info, parts }];
}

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
    const tables = new Set(query("select name from sqlite_master where type = 'table'")().map(({ name }) => name));
    const sessionsOf = (table: string, readMessages: (id: unknown, transcript: Transcript) => void): Transcript[] =>
      query(`select * from ${table} order by time_created, id`)().map((row) => {
        const { id, parent_id: parentID, directory, version, permission } = row;
        const transcript = new Transcript([openCode]);
        transcript.read({
          info: { id, parentID, directory, version, permission: parseJson(permission ?? '') },
          messages: [],
        });
        readMessages(id, transcript);
        transcript.flush();
        return transcript;
      });

    const version1 = (): Transcript[] => {
      const messagesOf = query('select id, data from message where session_id = ? order by time_created, id');
      const partsOf = query('select data from part where message_id = ? order by id');
      return sessionsOf('session', (id, transcript) => {
        for (const message of messagesOf(id)) {
          const parts = partsOf(message.id).map(({ data }) => data);
          transcript.readLine(`{"info":${message.data ?? ''},"parts":[${parts.join(',')}]}`);
        }
      });
    };
    const version2 = (): Transcript[] => {
      const messagesOf = query('select type, data from session_message where session_id = ? order by seq');
      return sessionsOf(tables.has('session_v2') ? 'session_v2' : 'session', (id, transcript) => {
        for (const { type, data } of messagesOf(id)) {
          const message = parseJson(data ?? '');
          if (message === undefined) transcript.damaged++;
          else transcript.read(asExported(type, fields(message)));
        }
      });
    };
    // An upgrade leaves the old tables in place. A session that is in both has the same tasks in each.
    if (!tables.has('session_v2') && tables.has('message')) return version1();
    return [...(tables.has('message') ? version1() : []), ...version2()];
  } finally {
    database.close();
  }
}
