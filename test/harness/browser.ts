import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { programPath } from '../../scripts/packages/programs';

export const windows = { wide: { width: 1360, height: 900 }, narrow: { width: 390, height: 800 } };

/** Chromium, in which no name or address resolves but 127.0.0.1. */
export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: programPath('chromium'),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  /** Exceptions, breaches of the content security policy, and dialogs that a script opened, in any page. */
  const faults: string[] = [];
  return {
    faults,
    /** With an empty cache and storage. */
    async newPage(options: BrowserContextOptions = {}) {
      const context = await browser.newContext({ viewport: windows.wide, ...options });
      context.setDefaultTimeout(60_000);
      context.on('weberror', (failure) => faults.push(failure.error().message));
      context.on('dialog', (dialog) => void (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
      context.on('console', (message) => {
        // A refused request is logged too, and is the page's to handle.
        if (message.type() === 'error' && !message.text().startsWith('Failed to load')) faults.push(message.text());
      });
      return context.newPage();
    },
    stop: () => browser.close(),
  };
}
export type Browser = Awaited<ReturnType<typeof startBrowser>>;

/** Until the page has a title, has every answer that it waits for, and has drawn its charts. */
export async function settled(page: Page) {
  // It looks at every frame. `waitForSelector` backs off to half a second, which would count as load time.
  await page.waitForFunction(() => {
    const { document } = globalThis as any;
    return !!document.querySelector('h1') && !document.querySelector('[aria-busy=true], .plot:not(:has(svg))');
  });
}

export async function visit(page: Page, address: string) {
  await page.goto(new URL(address, page.url().startsWith('http') ? page.url() : undefined).href);
  await settled(page);
}
