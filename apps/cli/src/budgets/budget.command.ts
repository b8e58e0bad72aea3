import { InvalidArgumentError } from 'commander';
import type { CliCommand } from '../terminal/command';
import { wholeNumber } from '../terminal/options';

function usd(text: string): number {
  if (!/^\$?(\d+|\d{1,3}(,\d{3})+|(?=\.))(\.\d+)?$/.test(text))
    throw new InvalidArgumentError('Give dollars a month, such as 2500 or 99.50.');
  return Number(text.replace(/[$,]/g, ''));
}

function scoped(command: CliCommand): CliCommand {
  return command
    .option('--team <name>', "a team's, as tokens name it")
    .option('--repo <pattern>', 'that of a repository, or of those that match')
    .option('--workload <name>', "a workload's, such as a CI job's name")
    .option('--each-person', 'the same amount for each person; work with a workload is left out')
    .option('--actor <id>', "one person's or fleet's, in place of that");
}

export function registerBudget(program: CliCommand): void {
  const work = (): Promise<typeof import('./budget')> => import('./budget');
  const budget = program
    .command('budget')
    .description('Monthly budgets, with a forecast, alerts and optional caps.')
    .examples({
      'budget set 150000': 'A budget for the organisation',
      'budget webhook set "$SLACK_WEBHOOK_URL"': 'Where its alerts go',
      budget: "This month's spend and forecast",
    });

  budget
    .command('list', { isDefault: true })
    .description("Show this month's spend and forecast for the budgets that you may see.")
    .examples({ 'budget list --json': 'With every person' })
    .reports(work, 'list');

  scoped(budget.command('set'))
    .description("Set or change a budget; the organisation's unless an option names another.")
    .argument('<usd>', 'dollars for each calendar month, in UTC', usd)
    .option('--cap', 'once it is spent, refuse new headless runs; people are only told')
    .option('--no-cap', 'only warn, as a new budget does')
    .examples({
      'budget set 20000 --team payments': "Alerts at 50, 80 and 100% of a team's budget",
      'budget set 500 --each-person': 'The same for each person',
      'budget set 3000 --workload nightly-review --cap': 'Stop a CI job at $3,000',
    })
    .reports(work, 'set');

  scoped(budget.command('remove'))
    .description("Remove a budget; the organisation's unless an option names another.")
    .examples({ 'budget remove --team payments': "A team's" })
    .reports(work, 'remove');

  budget
    .command('alerts')
    .description('Show the newest alerts, and whether the webhook took them.')
    .option('--limit <count>', 'how many', wholeNumber(1, 1_000), 20)
    .examples({ 'budget alerts --limit 100': 'More of them' })
    .reports(work, 'alerts');

  const webhook = budget
    .command('webhook')
    .description('Where alerts go: an incoming webhook of Slack, or any that takes the same JSON.')
    .examples(
      { 'budget webhook set "$SLACK_WEBHOOK_URL"': 'Set it', 'budget webhook test': 'Try it' },
      { shared: true },
    );
  webhook.command('show', { isDefault: true }).description('Show its host.').reports(work, 'showWebhook');
  webhook.command('set <url>').description('Set it. Its address is never shown again.').reports(work, 'changeWebhook');
  webhook.command('test').description('Send it a test message.').reports(work, 'tryWebhook');
  webhook.command('remove').description('Send no more alerts.').reports(work, 'removeWebhook');
}
