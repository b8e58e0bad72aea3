// Bounded lists in a learner's state, with the least recently used item first.

/** Puts `item` last, and takes out the one at `replacing`; where that is -1 and the list is full, the first goes. */
export function putLast<Item>(list: Item[], item: Item, replacing: number, most: number): void {
  if (replacing >= 0) list.splice(replacing, 1);
  if (list.push(item) > most) list.shift();
}
