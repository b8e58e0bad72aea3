import { InvalidArgumentError } from 'commander';
import type { CliCommand } from '../terminal/command';

function usd(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text))
    throw new InvalidArgumentError('Give dollars per million tokens, such as 6.25.');
  return Number(text);
}

export function registerPrice(program: CliCommand): void {
  program
    .command('price <model>')
    .description("Set a model's price in dollars per million tokens, and keep the other prices.")
    .requiredOption('--input <usd>', 'input that is not cached', usd)
    .requiredOption('--output <usd>', 'output, reasoning included', usd)
    .requiredOption('--cache-read <usd>', "input read from the prompt cache, which is most of an agent's", usd)
    .option(
      '--cache-write <usd>',
      'input written to it for 5 minutes; requests that need a missing rate stay unpriced',
      usd,
    )
    .option('--cache-write1h <usd>', 'and for an hour', usd)
    .option('--variant <name>', 'only for this tier or speed, such as flex or fast')
    .option('--from <day>', 'the first day on which it applies, in UTC', '1970-01-01')
    .examples({
      'price my-model --input 5 --output 25 --cache-read 0.5 --cache-write 6.25 --cache-write1h 10':
        'A model with no list price, for past tasks too',
      'price my-model --input 4 --output 20 --cache-read 0.4 --cache-write 5 --from 2026-07-01':
        'A new price from that day on',
    })
    .reports(() => import('./price'), 'price');
}
