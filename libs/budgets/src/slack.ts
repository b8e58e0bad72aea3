const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/**
 * The body for an incoming webhook. Names in the text come from traces, so it must make no link, mention or style.
 * Slack needs three characters escaped and takes the flags. Receivers that copy its shape, such as Mattermost, act on a
 * bare `@name` or `[text](address)`, which a space of no width breaks.
 */
export function slackMessage(text: string): object {
  const escaped = text.replace(/[&<>]/g, (sign) => entities[sign] ?? '').replace(/@|\](?=\()|:(?=\/\/)/g, '$&\u200b');
  return { text: escaped, mrkdwn: false, parse: 'none', unfurl_links: false };
}
