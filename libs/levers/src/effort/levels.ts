/** A provider's own default is taken as the lowest that any is known to have. */
export function rankOf(level: string): number {
  return ['low', 'medium', 'high', 'xhigh', 'max'].indexOf(level === 'default' ? 'medium' : level);
}
