import { getConfig } from '@economizer/contracts/api/admin';
import { getSavings } from '@economizer/contracts/api/savings';
import { request, taskPart, teach } from '../../harness/batches';
import { until } from '../../harness/until';
import { accessibilityFaults } from '../checks';
import { type Stage, wordsOf } from './stage';

export function formTests(stage: Stage) {
  const repo = 'example.com/forms/app';
  const valueOf = async (name: string) =>
    (await stage.admin.api.call(getConfig, { query: { repo } })).settings.find((each) => each.name === name)!.value;
  const focused = () =>
    stage.admin.page.evaluate('document.activeElement.ariaLabel ?? document.activeElement.innerText');
  beforeAll(() => teach(stage.admin.api, repo, [taskPart({ events: [{ ...request(1_000_000), model: 'in-house' }] })]));

  it('take `.2`, refuse `null`, and say in plain words what is wrong', async () => {
    const { admin } = stage;
    await stage.set(repo, 'ledger.controlShare', 0.3);
    await admin.open('/settings', repo, '&section=ledger');
    await admin.press('Change: ledger.controlShare');
    for (const [typed, complaint] of [
      ['null', 'ledger.controlShare cannot be set to null.'],
      ['7', 'ledger.controlShare: must be at most 0.5.'],
      ['a fifth', 'ledger.controlShare: must be a number.'],
    ]) {
      await admin.page.getByLabel('Value').fill(typed);
      await admin.confirm('Change');
      await admin.page.getByRole('dialog').getByRole('alert').getByText(complaint).waitFor();
    }
    expect(await focused()).toBe('Change');
    expect(await admin.cli('config', 'set', 'ledger.controlShare', 'null', '--repo', repo)).toContain('config unset');
    expect(await valueOf('ledger.controlShare')).toBe(0.3);

    await admin.page.getByLabel('Value').fill('.2');
    await admin.confirm('Change');
    await admin.told('is saved');
    expect((await stage.served(repo)).controlShare).toBe(0.2);
  });

  it('give the focus back after a dialog, or to its card where the button is gone', async () => {
    const { admin } = stage;
    expect(await focused()).toBe('Change: ledger.controlShare');
    await admin.press('Remove: ledger.controlShare');
    await admin.confirm('Remove');
    await admin.told('is removed');
    await admin.buttons('Remove: ledger.controlShare').waitFor({ state: 'detached' });
    expect(await focused()).toMatch(/^Changed settings/);
  });

  it('add, change and remove a price, field by field', async () => {
    const { admin } = stage;
    const field = (label: string) => admin.page.getByRole('dialog').getByLabel(label).first();
    await admin.press('Add a price');
    await field('Model').fill('in-house');
    await field('Input').fill('.5');
    await field('Output').fill('0');
    expect(await accessibilityFaults(admin.page)).toEqual([]);
    await admin.confirm('Add a price');
    await admin.told('The price is saved');
    expect(await wordsOf(admin.page)).toContain('in-house always Input: $0.50 · Output: $0.00');
    await until('the task is priced', async () => {
      return (await admin.api.call(getSavings, { query: { repos: repo } })).costUsd === 0.5;
    });

    await admin.press('Change: in-house');
    await field('Kind of price').selectOption('discount');
    await field('Percent off').fill('7');
    await field('First day').fill('2026-07-01');
    await admin.confirm('Change');
    await admin.page.getByText('7% off the list price').waitFor();
    expect(await valueOf('ledger.prices')).toEqual([{ model: 'in-house', from: '2026-07-01', discount: 0.07 }]);

    await admin.press('Remove: in-house');
    await admin.confirm('Remove');
    await admin.told('The price is removed');
    expect(await valueOf('ledger.prices')).toEqual([]);
  });

  it('tell a browser nothing about variables when the server is away', async () => {
    const { admin } = stage;
    await admin.press('Change: ledger.confidence');
    await stage.service.pause('SIGKILL');
    await admin.confirm('Change');
    await admin.page.getByRole('dialog').getByRole('alert').waitFor();
    expect(await wordsOf(admin.page, 'dialog [role=alert]')).toBe(
      'No Economizer server answers at this address. Check your connection, and that the server is running.',
    );
  });
}
