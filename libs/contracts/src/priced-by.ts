/** What, beside its model and tokens, sets a request's price. Each is in lower case, and absent if standard or unknown. */
export const pricedBy = ['tier', 'speed', 'region', 'provider'] as const;
