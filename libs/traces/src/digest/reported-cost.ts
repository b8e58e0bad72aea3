import type { ReportedCost, RequestEvent, Usage } from '@economizer/contracts/trace';

/** An agent's totals also hold small requests that its transcript leaves out, such as for a title. */
const leastCovered = 0.95;

/** In the usual proportions of prices. They only split a total, and do not change it. */
const weightOf = ({ input, cacheRead, cacheWrite, cacheWrite1h, output }: Usage): number =>
  20 * input + cacheRead + 25 * cacheWrite + 40 * cacheWrite1h + 100 * output;

/** Gives each request its share of the agent's total for its model, where that total is about these requests. */
export function shareReportedCosts(
  requests: readonly Omit<RequestEvent, 'type'>[],
  costs: readonly ReportedCost[],
): void {
  for (const { model, usage, usd } of costs) {
    const own = requests.filter((request) => request.model === model);
    const total = weightOf(usage);
    const covered = own.reduce((sum, request) => sum + weightOf(request.usage), 0) / total;
    if (covered >= leastCovered && covered <= 1)
      for (const request of own) request.reportedUsd = (usd * weightOf(request.usage)) / total;
  }
}
