import type { Attached, Attachment } from '../../ports';

// A message on NATS is JSON. Each attachment follows as JSON too, after a record separator, which no JSON text holds.

const separator = Buffer.of(0x1e);

/** Leaves out the attachments that would take it past `mostBytes`. */
export function encode(content: unknown, attached: readonly Attached[] = [], mostBytes = Infinity): Buffer {
  const first = Buffer.from(JSON.stringify(content ?? null));
  const pieces = [first];
  let bytes = first.length;
  for (const { json } of attached) {
    const piece = Buffer.from(json);
    if ((bytes += separator.length + piece.length) > mostBytes) break;
    pieces.push(separator, piece);
  }
  return Buffer.concat(pieces);
}

export function decode(data: Uint8Array): { content: unknown; attachments: Attachment[] } {
  const frame = Buffer.from(data.buffer, data.byteOffset, data.length);
  const pieces: Attachment[] = [];
  for (let next = 0; next <= frame.length;) {
    const start = next;
    const found = frame.indexOf(separator, start);
    const end = found < 0 ? frame.length : found;
    pieces.push({ bytes: end - start, open: (parse) => parse(frame.toString('utf8', start, end)) });
    next = end + 1;
  }
  return { content: pieces.shift()?.open(JSON.parse), attachments: pieces };
}
