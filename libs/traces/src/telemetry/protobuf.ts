import { BufferReader, parse } from 'protobufjs';
import { limits } from '@economizer/contracts/limits';
import type { Fields } from '../fields';

/**
 * The fields of OTLP's messages that we use, under their names in its JSON. The others are skipped unread, among them
 * a record's body and every nested value.
 */
const { root } = parse(`
  syntax = "proto3";
  message Request { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeLogs { repeated LogRecord logRecords = 2; }
  message LogRecord { repeated KeyValue attributes = 6; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value { string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4; }
  }
  message Response { PartialSuccess partialSuccess = 1; }
  message PartialSuccess { int64 rejectedLogRecords = 1; string errorMessage = 2; }
  message Status { string message = 2; }
`);

const request = root.lookupType('Request');

/** Two bytes can stand for a whole object, so the size of an export does not bound its decoding. Real ones need 8 a field. */
class BoundedReader extends BufferReader {
  private fieldsLeft = limits.exportBytes / 8;

  override tag(): number {
    if (this.fieldsLeft-- === 0) throw new TooManyFields();
    return super.tag();
  }
}

export class TooManyFields extends Error {}

/** An `ExportLogsServiceRequest`, in the shape of its JSON. Throws where the bytes are none. */
export function decodeExport(bytes: Buffer): Fields {
  return request.toObject(request.decode(new BoundedReader(bytes)), { longs: String });
}

export function encodeAnswer(message: 'Response' | 'Status', json: Fields): Uint8Array {
  const type = root.lookupType(message);
  return type.encode(type.fromObject(json)).finish();
}
