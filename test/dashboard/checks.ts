import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';

const axe = readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');

/** Every fault that axe finds, whatever its impact, in both themes. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  if (await page.evaluate('!window.axe')) await page.evaluate(axe);
  const faults = [];
  // Only colours differ between the themes.
  for (const [colorScheme, runOnly] of [['dark', ['color-contrast', 'link-in-text-block']], ['light']] as const) {
    await page.emulateMedia({ colorScheme });
    const options = JSON.stringify({ runOnly, resultTypes: ['violations'] });
    const violations: any[] = await page.evaluate(`axe.run(${options}).then((result) => result.violations)`);
    faults.push(...violations.map(({ id, nodes }) => `${colorScheme}, ${id}: ${nodes[0].html}`));
  }
  return faults;
}

/** With runs of white space as one space. */
export async function textOf(page: Page, selector = 'main'): Promise<string> {
  return (await page.locator(selector).innerText()).replace(/\s+/g, ' ');
}
