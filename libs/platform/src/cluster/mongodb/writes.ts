import { MongoBulkWriteError } from 'mongodb';

export const duplicateKey = 11_000;
export const immutableField = 66;

/** The positions of the operations that were refused with one of these codes. Any other failure is thrown. */
export async function refusedIn(write: Promise<unknown>, ...codes: number[]): Promise<number[]> {
  try {
    await write;
    return [];
  } catch (error) {
    if (!(error instanceof MongoBulkWriteError) || error.result.getWriteConcernError()) throw error;
    const refused = [error.writeErrors].flat();
    if (refused.length === 0 || refused.some(({ code }) => !codes.includes(code))) throw error;
    return refused.map(({ index }) => index);
  }
}
