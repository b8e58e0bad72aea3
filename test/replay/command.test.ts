import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { economizer, economizerJson } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

/** A home folder with so many Claude Code conversations of one request each. */
function homeWith(conversations: number, model = 'claude-sonnet-4-5') {
  const HOME = scratchFolder();
  const folder = join(HOME, '.claude', 'projects', 'shop');
  mkdirSync(folder, { recursive: true });
  for (let number = 0; number < conversations; number++) {
    const common = {
      sessionId: `s${number}`,
      cwd: '/src/shop',
      version: '2.1.358',
      timestamp: `2026-06-01T10:0${number}:00Z`,
    };
    const usage = { input_tokens: 1_000_000, output_tokens: 0 };
    const lines = [
      { ...common, type: 'user', uuid: `u${number}`, message: { role: 'user', content: 'A private question' } },
      {
        ...common,
        type: 'assistant',
        uuid: `a${number}`,
        message: { id: `m${number}`, role: 'assistant', model, usage, content: [] },
      },
    ];
    writeFileSync(join(folder, `s${number}.jsonl`), lines.map((line) => JSON.stringify(line)).join('\n'));
  }
  return { env: { HOME }, folder };
}

describe('economizer replay', () => {
  it("reads the user's own history, names a file that is no transcript, and writes nothing", async () => {
    const { env, folder } = homeWith(2, 'claude-haiku-4-5');
    writeFileSync(join(folder, 'notes.json'), 'not JSON');
    const { code, stdout, stderr } = await economizer(['replay'], { env });
    expect(code).toBe(0);
    expect(stdout).toMatch(/^2 tasks of claude-code in 1 repository/);
    expect(stdout).toMatch(/^Spent \$2\.00.*\n\nThe plan\nNo lever is left/m);
    expect(stdout).toMatch(/Tool pruning +unknown.*--catalog defaults/s);
    expect(stderr).toMatch(/skipped: .*notes\.json is no transcript/);
    expect(readdirSync(env.HOME)).toEqual(['.claude']);
  });

  it('counts tokens for a model that has no price, and dollars once it is given one', async () => {
    const { env } = homeWith(7, 'home-made');
    const unpriced = await economizer(['replay', '--catalog', 'defaults'], { env });
    expect(unpriced.stdout).toMatch(/Spent +unknown.*Would have saved +[\d.]+K tokens.*--prices FILE/s);

    const prices = join(env.HOME, 'prices.json');
    writeFileSync(
      prices,
      JSON.stringify([{ model: 'home-*', from: '2026-01-01', perMillion: { input: 2, output: 8 } }]),
    );
    const priced = await economizerJson(['replay', '--catalog', 'defaults', '--prices', prices], { env });
    expect(priced.costUsd).toBeCloseTo(14);
    expect(priced.savedUsd.tools).toBeCloseTo((priced.tokensPruned * 2) / 1e6, 9);
  });

  it('says what to do where there is no history', async () => {
    const { code, stdout, stderr } = await economizer(['replay']);
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/No history was found.*economizer replay PATH.*economizer demo/s);
  });

  it('writes a page that loads nothing, and holds trace text as text', async () => {
    const { env, folder } = homeWith(1, '<script>alert(1)</script>');
    const page = join(env.HOME, 'report.html');
    const { code } = await economizer(['replay', folder, '--repo', 'x"><img src=x>', '--html', page], { env });
    const html = readFileSync(page, 'utf8');
    expect(code).toBe(0);
    expect(html).toContain('&#60;script&#62;alert(1)');
    expect(html).toContain('x&#34;&#62;&#60;img');
    expect(html).not.toMatch(/<script|<img|<link|url\(|private question/);
    expect(html).not.toContain(env.HOME);
  });

  it('does not write the page over a transcript', async () => {
    const { env, folder } = homeWith(2);
    const [first, second] = readdirSync(folder).map((name) => join(folder, name));
    const before = readFileSync(first, 'utf8');
    const { code, stderr } = await economizer(['replay', '--html', first, second], { env });
    expect([code, readFileSync(first, 'utf8')]).toEqual([1, before]);
    expect(stderr).toContain('ends in .html');
  });
});
