import { Inject, Injectable } from '@nestjs/common';
import { z } from 'zod';
import { isLocal } from '@economizer/network/loopback';
import { grantSchema, roleSchema } from '@economizer/contracts/access';
import { Config } from '@economizer/platform/service/config';

const { roles, repos, trusted, team } = grantSchema.shape;

/** Keys and sign-ins that travel in the clear could be swapped on the way. */
export const secureUrl = z.url('must be a URL').refine((url) => /^https:/i.test(url) || isLocal(url), 'must use https');

const words = z.string().transform((text) =>
  text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean),
);
const json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('must be a list in JSON');
    return z.NEVER;
  }
});

const anyJob = {
  issuer: secureUrl.describe('As in the claim `iss`.'),
  audience: z.string().min(1).optional().describe('What `aud` must hold. ECONOMIZER_PUBLIC_URL by default.'),
  jwks: z
    .object({ keys: z.array(z.looseObject({ kty: z.string() })).min(1) })
    .optional()
    .describe("The issuer's public keys, where the api cannot fetch them."),
  repos,
  trusted: trusted.default(false),
  team,
};
const host = z.string().min(1).optional().describe("The host in the repositories' keys. The issuer's by default.");

const jobRuleSchema = z
  .discriminatedUnion('kind', [
    z.strictObject({
      ...anyJob,
      kind: z.literal('github'),
      issuer: anyJob.issuer.default('https://token.actions.githubusercontent.com'),
      host,
    }),
    z.strictObject({ ...anyJob, kind: z.literal('gitlab'), issuer: anyJob.issuer.default('https://gitlab.com'), host }),
    z.strictObject({
      ...anyJob,
      kind: z.literal('kubernetes'),
      serviceAccount: z.string().regex(/^[a-z0-9-]+\/[a-z0-9.-]+$/, 'must be NAMESPACE/NAME'),
      unreviewed: z.boolean().default(false).describe('Its pods run pull requests.'),
    }),
  ])
  .refine(
    // Anybody can open an account there, and have tokens made for any audience.
    (rule) =>
      !/^https:\/\/(gitlab\.com|token\.actions\.githubusercontent\.com)\/?$/.test(rule.issuer) ||
      rule.repos.every((pattern) => /^[^/*]+\/[^/*]+\//.test(pattern)),
    { path: ['repos'], error: 'must name the host and the owner in full, as in github.com/acme/*' },
  );
export type JobRule = z.infer<typeof jobRuleSchema>;

const groupRuleSchema = z.strictObject({
  group: z.string().min(1),
  roles,
  repos: repos.default(['*']),
  trusted: trusted.default(false),
  team,
});

export const accessEnvSchema = z.object({
  ECONOMIZER_PUBLIC_URL: secureUrl
    .refine((url) => /^\w+:\/\/[^/?#]+\/?$/.test(url), 'must have no path')
    .transform((url) => URL.parse(url)?.origin ?? url)
    .optional()
    .describe('Where people and jobs reach the api. The provider sends browsers back to its `/v1/sign-in/callback`.'),
  ECONOMIZER_OIDC_JOBS: json
    .pipe(z.array(jobRuleSchema))
    .default([])
    .describe(
      'A JSON list of rules for the CI jobs and pods whose OIDC tokens are accepted. The first that fits counts.',
    ),
  ECONOMIZER_OIDC_ISSUER: secureUrl.optional().describe("The company's OIDC provider, through which people sign in."),
  ECONOMIZER_OIDC_CLIENT_ID: z.string().optional().describe("Economizer's name at that provider."),
  ECONOMIZER_OIDC_CLIENT_SECRET: z.string().optional().describe('Its secret there. A public client has none.'),
  ECONOMIZER_OIDC_SCOPES: z
    .string()
    .default('email profile')
    .describe('Asked for besides `openid`. Some providers need `groups` here.'),
  ECONOMIZER_OIDC_ROLES: words
    .pipe(z.array(roleSchema))
    .default([])
    .describe('The roles of everybody whom the provider signs in and no group rule fits, such as `adapter,viewer`.'),
  ECONOMIZER_OIDC_GROUPS: json
    .pipe(z.array(groupRuleSchema))
    .default([])
    .describe(
      'A JSON list of `{group, roles, repos, team, trusted}`. The first that names a group of the person counts.',
    ),
  ECONOMIZER_OIDC_GROUPS_CLAIM: z.string().default('groups').describe("The claim that lists a person's groups."),
  ECONOMIZER_LOGIN_DAYS: z.coerce
    .number('must be a number of days')
    .positive()
    .max(365)
    .default(30)
    .describe('How long a token from `economizer login` lasts. It outlives a change at the provider by up to this.'),
});
export type AccessEnv = z.infer<typeof accessEnvSchema>;

/** Checks the variables that depend on one another. */
function lackOf(values: AccessEnv): string | undefined {
  const {
    ECONOMIZER_PUBLIC_URL: publicUrl,
    ECONOMIZER_OIDC_ISSUER: issuer,
    ECONOMIZER_OIDC_CLIENT_ID: client,
  } = values;
  if (!publicUrl && values.ECONOMIZER_OIDC_JOBS.some(({ audience }) => !audience))
    return 'ECONOMIZER_OIDC_JOBS needs ECONOMIZER_PUBLIC_URL, or an audience in each rule.';
  if (!issuer && !client) return undefined;
  if (!issuer || !client || !publicUrl)
    return 'Sign-in needs all of ECONOMIZER_OIDC_ISSUER, ECONOMIZER_OIDC_CLIENT_ID and ECONOMIZER_PUBLIC_URL.';
  if (values.ECONOMIZER_OIDC_ROLES.length + values.ECONOMIZER_OIDC_GROUPS.length > 0) return undefined;
  return 'Nobody could sign in. Set ECONOMIZER_OIDC_ROLES=adapter,viewer for everybody, or ECONOMIZER_OIDC_GROUPS.';
}

/** The api's settings for OIDC. The constructor throws, naming the variable to mend. */
@Injectable()
export class AccessSettings {
  readonly values: AccessEnv;

  constructor(@Inject(Config) config: Pick<Config, 'read'>) {
    this.values = config.read(accessEnvSchema);
    const lack = lackOf(this.values);
    if (lack) throw new Error(lack);
  }
}
