// Part of the mod: it runs inside the agent, without Node.

export const name = 'listings';

/** The tool whose entries each kind of attachment lists. */
const tools: Record<string, string | undefined> = { skill_listing: 'Skill', agent_listing_delta: 'Agent' };

export const listingAttachments = Object.keys(tools);

/** From the mod to the host, which answers with the text to show. `prompt` is the person's latest. */
export interface Shorten {
  tool: string;
  text: string;
  prompt: string;
}

/** Where the host is out of reach, the listing stays as it is. */
export async function shortened<Attachment extends { text?: string }>(
  attachment: Attachment,
  { type = '', prompt }: { type?: string; prompt: string },
  ask: (event: string, message: object) => Promise<object>,
): Promise<Attachment> {
  const message: Shorten = { tool: tools[type] ?? '', text: attachment.text ?? '', prompt };
  const { text } = (await ask(`${name}.shorten`, message)) as { text?: string };
  return text ? { ...attachment, text } : attachment;
}
