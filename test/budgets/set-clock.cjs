// Loaded into a server by NODE_OPTIONS: its clock is ahead by the milliseconds that the file CLOCK_FILE holds.
const { readFileSync } = require('node:fs');
const { now } = Date;
let aheadMs = 0;
const read = () => (aheadMs = Number(readFileSync(process.env.CLOCK_FILE, 'utf8')) || aheadMs);
read();
setInterval(read, 20).unref();
Date.now = () => now() + aheadMs;
