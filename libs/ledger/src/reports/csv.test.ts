import { groupsOf, Repository } from '../../../../test/ledger/repository';
import { costing, fleet, request, task } from '../../../../test/ledger/tasks';
import { noUsage } from '@economizer/pricing/usage';
import { totalsCsv } from './csv';

const filters = ',"month=2026-06 agent=claude-code"';

function csvFor(team: string, event = request({ input: 100_000 })): string[] {
  const { lines } = new Repository().close([task([event], { source: 'import' }, { ...fleet, team })]);
  return totalsCsv('team', groupsOf(lines, 'team'), { month: '2026-06', agent: 'claude-code' }).split('\r\n');
}

it('writes a header and a row, with the filters, that a spreadsheet reads as UTF-8', () => {
  const [header, row, end] = csvFor('Zürich, "core"');
  expect(header).toMatch(/^\uFEFFteam,tasks,requests,input_tokens,.*,filters$/);
  expect(row).toBe('"Zürich, ""core""",1,1,100000,0,0,0,0,0.5000,0.5000,0.0000,0' + ',0.0000'.repeat(8) + filters);
  expect(end).toBe('');
});

it.each([
  ['=1+1', `"'=1+1"`],
  ['+1', `"'+1"`],
  ['-1', `"'-1"`],
  ['@SUM(A1)', `"'@SUM(A1)"`],
  ['  =1', `"'  =1"`],
  ['a;=1', `"a;'=1"`],
  ['a-b', '"a-b"'],
])('keeps the name %s as text', (team, cell) => {
  expect(csvFor(team)[1]).toContain(`${cell},1,`);
});

it('leaves the dollars of an unpriced model empty', () => {
  expect(csvFor('a', request({ input: 7 }, { model: 'in-house-7b' }))[1]).toBe(
    '"a",1,1,7,0,0,0,0,,,,1,0.0000,,,,,,,' + filters,
  );
});

it('gives the two kinds of cache write apart, so that the cost can be worked out from the row', () => {
  const [header, row] = csvFor('a', request({ cacheWrite: 80_000, cacheWrite1h: 20_000 }));
  expect(header).toContain('cache_write_5m_tokens,cache_write_1h_tokens,output_tokens,cost_usd');
  expect(row).toMatch(/^"a",1,1,0,0,80000,20000,0,0\.7000,/);
});

it('leaves our own calls and the net saving empty where our model is unpriced', () => {
  const usage = { ...noUsage(), input: 1_000 };
  const { lines } = new Repository()
    .close([task([costing(1)])])
    .add({ type: 'model-answered', request: 'r', purpose: 'judge-loop', task: 'ab', model: 'in-house-7b', usage });
  expect(totalsCsv('month', groupsOf(lines, 'month'), {})).toContain(',1.0000,1.0000,0.0000,0,,,0.0000,0.0000,');
});
