import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';

// LMDB takes an empty file for a new store, and dies of SIGBUS on a page beyond the file's end. So we look at the file
// first. The offsets are those of LMDB's 64-bit, little-endian format.

const magic = 0xbeefc0de;
const pageHeader = { flags: 18, lower: 20, bytes: 24 };
/** The first two pages each describe a commit. */
const meta = { magic: 24, pageSize: 48, freeTree: 48, mainTree: 96, lastPage: 144, commit: 152, bytes: 160 };
const tree = { root: 40 };
const node = { flags: 4, keyBytes: 6, key: 8 };
const overflow = { firstPage: 0, pages: 16 };
const [branchPage, overflowNode, treeNode] = [1, 1, 2];
const noPage = 2 ** 64;

type Read = (position: number, length: number) => Buffer;

const numberAt = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

/** What is wrong with a data file. Undefined where it is whole, or absent. */
export function damageOf(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const file = openSync(path, 'r');
  try {
    return damageIn(fstatSync(file).size, (position, length) => {
      const bytes = Buffer.alloc(length);
      readSync(file, bytes, { position });
      return bytes;
    });
  } finally {
    closeSync(file);
  }
}

function damageIn(size: number, read: Read): string | undefined {
  if (size === 0) return 'is empty';
  const cutShort = `has been cut short, to ${size} bytes`;
  if (size < meta.bytes) return cutShort;
  const first = read(0, meta.bytes);
  if (first.readUInt32LE(meta.magic) !== magic) return 'is no Economizer database';
  const pageSize = first.readUInt32LE(meta.pageSize);
  const pages = Math.floor(size / pageSize);
  if (pages < 2) return cutShort;
  const second = read(pageSize, meta.bytes);
  const newest = numberAt(second, meta.commit) > numberAt(first, meta.commit) ? second : first;
  if (numberAt(newest, meta.lastPage) < pages) return undefined;

  // A whole file can end early too, since pages that were freed at once are never written. Only those in use count.
  const unread = [meta.freeTree, meta.mainTree].map((at) => numberAt(newest, at + tree.root));
  for (let number = unread.pop(); number !== undefined; number = unread.pop()) {
    if (number === noPage) continue;
    if (number >= pages) return cutShort;
    const { children, overflowsEnd } = linksOf(read(number * pageSize, pageSize));
    if (overflowsEnd > pages) return cutShort;
    unread.push(...children);
  }
  return undefined;
}

/** The tree pages that a page leads to, and where the last of its large values ends. */
function linksOf(page: Buffer): { children: number[]; overflowsEnd: number } {
  const children: number[] = [];
  let overflowsEnd = 0;
  const isBranch = (page.readUInt16LE(pageHeader.flags) & branchPage) !== 0;
  for (let slot = 0; slot < page.readUInt16LE(pageHeader.lower); slot += 2) {
    const at = pageHeader.bytes + page.readUInt16LE(pageHeader.bytes + slot);
    const flags = page.readUInt16LE(at + node.flags);
    const value = at + node.key + page.readUInt16LE(at + node.keyBytes);
    if (isBranch) children.push(page.readUIntLE(at, 6));
    else if (flags & treeNode) children.push(numberAt(page, value + tree.root));
    else if (flags & overflowNode) {
      const end = numberAt(page, value + overflow.firstPage) + numberAt(page, value + overflow.pages);
      overflowsEnd = Math.max(overflowsEnd, end);
    }
  }
  return { children, overflowsEnd };
}
