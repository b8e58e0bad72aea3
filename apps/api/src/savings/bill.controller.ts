import { Controller, Inject } from '@nestjs/common';
import { type Bill, priceRequests } from '@economizer/contracts/api/bill';
import { billOf } from '@economizer/pricing/prices';
import { reportedRates } from '@economizer/pricing/reported';
import { type Call, Called, Serves } from '../http/serves';
import { Books } from './books';

/** Prices a running conversation for its adapter, which holds no price list. */
@Controller()
export class BillController {
  constructor(@Inject(Books) private readonly books: Books) {}

  @Serves(priceRequests)
  price(@Called() { body: { repo, subscription, requests } }: Call<typeof priceRequests>): Bill {
    const priceOf = this.books.pricesFor(repo);
    return billOf(requests, { at: Date.now(), subscription, priceOf, reported: reportedRates(requests) });
  }
}
