import { config } from 'zod';

// Zod would try `new Function` at the first schema, which the content security policy refuses and reports.
config({ jitless: true });
