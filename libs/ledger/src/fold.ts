import { foldPage, type Page } from './books/page';
import { foldSightings, type Sightings } from './fleet/pages';
import { foldIndex, foldList, type Index, type List, type ListedTask } from './lists/pages';

/** A page of the books, or one that has just one of these. An entry has the shape of its page. */
export interface LedgerPage extends Page {
  list?: List<ListedTask | null>;
  index?: Index;
  sightings?: Sightings;
}

export function foldLedgerPage(page: LedgerPage = {}, entry: LedgerPage): LedgerPage {
  if (entry.list) return { list: foldList(page.list ?? {}, entry.list) };
  if (entry.index) return { index: foldIndex(page.index ?? {}, entry.index) };
  if (entry.sightings) return { sightings: foldSightings(page.sightings ?? {}, entry.sightings) };
  return foldPage(page, entry);
}
