import { count } from '@economizer/format/figures';
import { dollars } from '@economizer/format/money';
import { isFigure } from '../terminal/report';
import { printable } from '../terminal/text';
import { documentOf, type Section } from './document';
import type { CurvePoint, ReplayResult } from '@economizer/replay/result';

class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return printable(String(content)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Whatever is put into it stays text, unless it came from here. */
function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(sourceOf)));
}

const style = markup`
:root { color-scheme: light dark; --ink: #1b1f24; --soft: #57606a; --rule: #d8dee4; --card: #f5f7f9; --sure: #0a7d55; --bound: #8250df }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #9da7b3; --rule: #363d47; --card: #1e232a; --sure: #46c995; --bound: #c297ff }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 62rem; margin: 2.5rem auto; padding: 0 1rem }
h1 { margin: 0; font-size: 1.7rem } h2 { margin: 2.2rem 0 .6rem; font-size: 1.15rem }
li, p { overflow-wrap: anywhere } small, th, header p { color: var(--soft) } small { display: block; font-size: .85rem }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)); gap: 1rem }
.figures div { background: var(--card); border-radius: .6rem; padding: 1rem 1.2rem } .figures b { display: block; font-size: 2rem }
.figures div:nth-child(2) b, .sure { color: var(--sure) } .figures div:nth-child(3) b, .bound { color: var(--bound) }
.scroll { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .4rem .9rem .4rem 0; border-bottom: 1px solid var(--rule); white-space: nowrap }
td:last-child { white-space: normal; min-width: 11rem } th { font-size: .85rem } .number { text-align: right }
ul { padding-left: 1.2rem } li { margin: .5rem 0 }
svg { width: 100%; height: 13rem; overflow: visible } svg * { vector-effect: non-scaling-stroke } line { stroke: var(--rule) }
polyline { fill: none; stroke: currentColor; stroke-width: 2.5; stroke-linejoin: round } polyline.bound { stroke-dasharray: 5 5 }
.ends { display: flex; justify-content: space-between }`;

function bodyOf(section: Section): Markup {
  if ('items' in section) {
    return markup`<ul>${section.items.map(({ text, detail = '' }) => markup`<li>${text}<small>${detail}</small></li>`)}</ul>`;
  }
  const { title, header, rows } = section;
  const classes = header.map((_, column) => (rows.every((row) => isFigure(row[column] ?? '')) ? 'number' : 'text'));
  const head = header.map((cell, column) => markup`<th scope="col" class="${classes[column] ?? ''}">${cell}</th>`);
  const body = rows.map(
    (row) => markup`<tr>${row.map((cell, column) => markup`<td class="${classes[column] ?? ''}">${cell}</td>`)}</tr>\n`,
  );
  return markup`<div class="scroll" tabindex="0" role="region" aria-label="${title}"><table><tr>${head}</tr>${body}</table></div>`;
}

function chartOf(curve: readonly CurvePoint[]): Content {
  const last = curve.at(-1);
  const atMost = (point: CurvePoint): number => point.computedUsd + point.upperBoundUsd;
  const values = [0, ...curve.flatMap((point) => [point.computedUsd, atMost(point)])];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (!last || high - low < 0.01) return '';
  const y = (usd: number): string => ((100 * (high - usd)) / (high - low)).toFixed(2);
  const points = (usd: (point: CurvePoint) => number): string =>
    [`0,${y(0)}`, ...curve.map((point) => `${((100 * point.tasks) / last.tasks).toFixed(2)},${y(usd(point))}`)].join(
      ' ',
    );
  return markup`<h2>Saving, task by task</h2>
<p><span class="sure">━ computed, ${dollars(last.computedUsd)}</span> &emsp; <span class="bound">┅ with the upper bounds, ${dollars(atMost(last))}</span></p>
<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="The saving so far, after each task">
<line x1="0" x2="100" y1="${y(0)}" y2="${y(0)}"/><polyline class="bound" points="${points(atMost)}"/>
<polyline class="sure" points="${points((point) => point.computedUsd)}"/></svg>
<small class="ends"><span>task 1</span><span>task ${count(last.tasks)}</span></small>`;
}

/** One page that loads nothing and runs no script. It names repositories and quotes skills, but no transcript's path. */
export function renderPage(result: ReplayResult): string {
  const { summary, figures, sections } = documentOf(result);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Economizer replay</title>
<style>${style}</style>
<header><h1>What Economizer would have saved</h1><p>${summary}.</p></header>
<main>
<div class="figures">${figures.map(({ label, value, detail }) => markup`<div>${label}<b>${value}</b><small>${detail}</small></div>`)}</div>
${chartOf(result.curve)}
${sections.map((section) => markup`<h2>${section.title}</h2>\n${bodyOf(section)}\n`)}
</main>
</html>
`.source;
}
