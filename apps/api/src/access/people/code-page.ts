import { hash } from 'node:crypto';

const style = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 34rem; margin: 18vh auto; padding: 0 1rem }
  code { display: block; padding: 1rem; border: 1px solid; border-radius: .5rem; font-size: 1.2rem;
    overflow-wrap: anywhere; user-select: all }`;

export const codePagePolicy = `default-src 'none'; style-src 'sha256-${hash('sha256', style, 'base64')}'; frame-ancestors 'none'`;

/** The code is ours and in base64url, so it needs no escaping. */
export function codePage(code: string): string {
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Sign in to Economizer</title>
<style>${style}</style>
<main>
<h1>Paste this code into your terminal</h1>
<code>${code}</code>
<p>It signs in the terminal where you ran <kbd>economizer login</kbd>. If somebody sent you the link to this page, close it
and give them nothing.</p>
</main>
</html>`;
}
