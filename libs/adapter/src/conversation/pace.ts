import type { Mode } from '@economizer/contracts/names';

// Nothing reads a task before its end. Until then its parts are saved often, and sent seldom.

/** How often what is new goes into the spool. */
export const saveEveryMs = 2_000;

/** How long a part may wait there. A headless run's disk may end with its job. */
export const holdMs: Record<Mode, number> = { interactive: 300_000, headless: 30_000 };

/** What comes this soon after a task's end, such as a request for a title, is sent at once like the end itself. */
export const endLastsMs = 10_000;
