/** Walks through a sign-in as a browser would: it keeps cookies, follows redirects and fills in the provider's forms. */
export class Visitor {
  private readonly cookies = new Map<string, string>();

  /** `code` and `error` are what the dashboard would get, and `shown` is the code for a terminal. */
  async signIn(link: string, name: string) {
    return this.finish(await this.untilCallback(link, name));
  }

  async untilCallback(link: string, name: string): Promise<string> {
    let form: URLSearchParams | undefined;
    for (let url = link, steps = 0; steps < 12; steps++) {
      if (new URL(url).pathname.endsWith('/callback')) return url;
      const { next, page } = await this.open(url, form);
      const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
      if (!next && !prompt) throw new Error(`The sign-in stopped at ${url}: ${page}`);
      form = prompt ? new URLSearchParams({ prompt, login: name, password: 'any' }) : undefined;
      url = next ?? url;
    }
    throw new Error('The sign-in never came back.');
  }

  async finish(callback: string) {
    const { next = callback, page } = await this.open(callback);
    const { code, error }: Partial<Record<string, string>> = Object.fromEntries(
      new URLSearchParams(new URL(next).hash.slice(1)),
    );
    return { code, error, shown: /<code>(.*)<\/code>/.exec(page)?.[1] ?? '' };
  }

  private async open(url: string, body?: URLSearchParams) {
    const cookie = Array.from(this.cookies, (pair) => pair.join('=')).join('; ');
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers: { cookie }, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) {
      const [, name = '', value] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const location = response.headers.get('location');
    return { next: location ? new URL(location, url).href : undefined, page: await response.text() };
  }
}
