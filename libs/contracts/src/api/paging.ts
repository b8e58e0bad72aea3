import { z } from 'zod';

type QueryNumber = z.ZodCoercedNumber<number>;

/** A whole number in an address. */
export function queryNumber(least: number): QueryNumber {
  return z.coerce.number<number>().int().min(least);
}

export function pageLimit(usual: number, most: number): z.ZodDefault<QueryNumber> {
  return queryNumber(1).max(most).default(usual);
}

export function paging(usual: number, most: number): Record<'offset' | 'limit', z.ZodDefault<QueryNumber>> {
  return { offset: queryNumber(0).default(0), limit: pageLimit(usual, most) };
}
