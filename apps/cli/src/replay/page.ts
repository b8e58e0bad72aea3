import { count } from '@economizer/format/figures';
import { dollars } from '@economizer/format/money';
import { numberedTitle, type PlanItem } from '@economizer/ledger/plan/wording';
import { isFigure } from '../terminal/report';
import { printable } from '../terminal/text';
import type { Section } from '../terminal/sections';
import { documentOf } from './document';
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
.figures div:first-child b, .sure { color: var(--sure) } .figures div:last-child b, .bound { color: var(--bound) }
.scroll { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .4rem .9rem .4rem 0; border-bottom: 1px solid var(--rule); white-space: nowrap }
td:last-child { white-space: normal; min-width: 11rem } th { font-size: .85rem } .number { text-align: right }
ul { padding-left: 1.2rem } li { margin: .5rem 0 }
svg { width: 100%; height: 13rem; overflow: visible } svg * { vector-effect: non-scaling-stroke } line { stroke: var(--rule) }
polyline { fill: none; stroke: currentColor; stroke-width: 2.5; stroke-linejoin: round } polyline.bound { stroke-dasharray: 5 5 }
polyline.worst { stroke-dasharray: 1 5; stroke-linecap: round } code { font-size: .88em; overflow-wrap: anywhere }
.step { display: grid; grid-template-columns: 7.5rem 1fr; gap: 1rem; padding: .7rem 0; border-bottom: 1px solid var(--rule) }
.step > b { font-size: 1.3rem; text-align: right } .step small { margin: .1rem 0 }
.ends { display: flex; justify-content: space-between }`;

/** Backticks enclose code. */
function sentence(text: string): Content {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? markup`<code>${piece}</code>` : piece));
}

function stepOf(step: PlanItem): Markup {
  const { amount, basis, figures, text, command = '' } = step;
  return markup`<div class="step"><b>${amount}</b><div><b>${numberedTitle(step)}</b> &ensp;${basis ? `${basis}: ` : ''}${figures}
<small>${sentence(text)}</small><code class="sure">${command}</code></div></div>`;
}

function sectionOf(section: Section): Markup {
  return markup`<h2>${section.title}</h2>\n${bodyOf(section)}<p><small>${section.note ?? ''}</small></p>\n`;
}

function bodyOf(section: Section): Content {
  if ('steps' in section) return section.steps.map(stepOf);
  if ('figures' in section) {
    return markup`<div class="figures">${section.figures.map(({ label, value, detail }) => markup`<div>${label}<b>${value}</b><small>${detail}</small></div>`)}</div>`;
  }
  if ('items' in section) {
    return markup`<ul>${section.items.map(({ text, detail = '' }) => markup`<li>${text}<small>${detail}</small></li>`)}</ul>`;
  }
  const { title, header, rows } = section;
  const classes = header.map((_, column) => (rows.every((row) => isFigure(row[column] ?? '')) ? 'number' : 'text'));
  const head = header.map((cell, column) => markup`<th scope="col" class="${classes[column] ?? ''}">${cell}</th>`);
  const body = rows.map(
    (row) =>
      markup`<tr>${row.map((cell, column) => markup`<td class="${classes[column] ?? ''}">${section.endsInProse ? sentence(cell) : cell}</td>`)}</tr>\n`,
  );
  return markup`<div class="scroll" tabindex="0" role="region" aria-label="${title}"><table><tr>${head}</tr>${body}</table></div>`;
}

function chartOf(curve: readonly CurvePoint[]): Content {
  const last = curve.at(-1);
  const hasEstimates = curve.some(({ estimatedUsd }) => estimatedUsd !== 0);
  const expected = (point: CurvePoint): number => point.computedUsd + point.estimatedUsd;
  const atWorst = (point: CurvePoint): number => point.computedUsd + point.pessimisticUsd;
  const lines = [
    { name: `━ ${hasEstimates ? 'estimated' : 'computed'}`, look: 'sure', usd: expected },
    ...(hasEstimates ? [{ name: '┈ pessimistic', look: 'sure worst', usd: atWorst }] : []),
    {
      name: '┅ with the upper bounds',
      look: 'bound',
      usd: (point: CurvePoint) => expected(point) + point.upperBoundUsd,
    },
  ];
  const values = [0, ...lines.flatMap(({ usd }) => curve.map(usd))];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (!last || high - low < 0.01) return '';
  const y = (usd: number): string => ((100 * (high - usd)) / (high - low)).toFixed(2);
  const points = (usd: (point: CurvePoint) => number): string =>
    [`0,${y(0)}`, ...curve.map((point) => `${((100 * point.tasks) / last.tasks).toFixed(2)},${y(usd(point))}`)].join(
      ' ',
    );
  return markup`<h2>Saving, task by task</h2>
<p>${lines.map(({ name, look, usd }) => markup`<span class="${look}">${name}, ${dollars(usd(last))}</span> &emsp;`)}</p>
<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="The saving so far, after each task">
<line x1="0" x2="100" y1="${y(0)}" y2="${y(0)}"/>
${lines.toReversed().map(({ look, usd }) => markup`<polyline class="${look}" points="${points(usd)}"/>`)}</svg>
<small class="ends"><span>task 1</span><span>task ${count(last.tasks)}</span></small>`;
}

/** One page that loads nothing and runs no script. It names repositories and quotes skills, but no transcript's path. */
export function renderPage(result: ReplayResult): string {
  const { summary, spent, plan, details } = documentOf(result);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Economizer replay</title>
<style>${style}</style>
<header><h1>What Economizer would have saved</h1><p>${summary}. ${spent.label} <b>${spent.value}</b> ${spent.detail}.</p></header>
<main>
${[...plan, ...details.slice(0, 1)].map(sectionOf)}
${chartOf(result.curve)}
${details.slice(1).map(sectionOf)}
</main>
</html>
`.source;
}
