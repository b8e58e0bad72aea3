/** The answer of a paged route, with the rows of all its pages. */
export async function allPages<Page extends { total: number; rows: unknown[] }>(
  limit: number,
  page: (paging: { offset: number; limit: number }) => Promise<Page>,
): Promise<Page> {
  const first = await page({ offset: 0, limit });
  for (let offset = limit; offset < first.total; offset += limit)
    first.rows.push(...(await page({ offset, limit })).rows);
  return first;
}
