import { join } from 'node:path';
import { economizer, economizerJson } from '../harness/cli';

const folder = (name: string) => join(__dirname, 'fixtures', name);
const replayed = async (name: string): Promise<any[]> => (await economizerJson(['replay', folder(name)])).repos;
const skillsOf = async (name: string) => (await replayed(name)).flatMap(({ skills }) => skills);

describe('replaying transcripts', () => {
  it.each(['harness-notice', 'two-differences'])('learns nothing from %s', async (name) => {
    expect(await skillsOf(name)).toEqual([]);
  });

  it('serves no remedy that names a host, and sends no host', async () => {
    expect((await skillsOf('host-in-remedy')).filter(({ status }) => status === 'active')).toEqual([]);
    const { stdout } = await economizer(['import', '--dry-run', folder('host-in-remedy')]);
    expect(stdout).toContain('DB_HOST=… make');
    expect(stdout).not.toContain('db-prod');
  });

  it('tells the later repositories of one image what the first three ran into', async () => {
    const text = '`python` is not available here; use `python3` instead.';
    const repos = await replayed('same-image');
    for (const { skills } of repos) expect(skills[0]).toMatchObject({ text, status: 'active' });
    const told = repos.filter(({ skills }) => skills[0].tasksServed > 0).map(({ repo }) => Number(/\d+$/.exec(repo)));
    expect(told.sort((a, b) => a - b)).toEqual([4, 5, 6, 7, 8, 9, 10]);
  });
});
