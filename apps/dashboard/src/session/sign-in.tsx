import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { hasRole } from '@economizer/contracts/access';
import { ApiClient } from '@economizer/network/api-client';
import { describeDashboard } from '@economizer/contracts/api/dashboard';
import { whoAmI } from '@economizer/contracts/api/ingest';
import logo from '../frame/logo.svg';
import { Banner, Sentence } from '../parts/card';
import { isSignedOut, queries, useRoute } from '../server/queries';
import { keepPastedToken, rememberPage } from './token';

async function signIn(token: string): Promise<void> {
  if (!/^[!-~]+$/.test(token)) throw new Error('A token has no spaces or accents. Paste it by itself.');
  const { grant } = await new ApiClient('', token).call(whoAmI, {}).catch((error: unknown) => {
    // The server's own advice is for a terminal.
    throw isSignedOut(error)
      ? new Error('The token is unknown, expired or revoked. Ask an admin for a new one.')
      : error;
  });
  if (!hasRole(grant, 'viewer')) throw new Error('This token is for adapters. The dashboard needs the role viewer.');
  keepPastedToken(token);
  await queries.resetQueries();
}

export function SignIn({ notice }: { notice?: string }): ReactNode {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: signIn });
  const signInUrl = useRoute(describeDashboard, {}).data?.signInUrl;
  const problem = attempt.error?.message ?? notice;
  return (
    <main className="sign-in card stack">
      <title>Sign in · Economizer</title>
      <img src={logo} alt="" width={40} height={40} />
      <h1>Sign in to Economizer</h1>
      {problem && (
        <Banner tone="bad" alert>
          <Sentence text={problem} />
        </Banner>
      )}
      {signInUrl && (
        <a className="button primary" href={signInUrl} onClick={rememberPage}>
          Sign in with your company account
        </a>
      )}
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(token.trim());
        }}
      >
        <label className="field">
          Token
          <input
            type="password"
            required
            autoComplete="off"
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        <button className={signInUrl ? undefined : 'primary'} disabled={attempt.isPending}>
          Sign in with a token
        </button>
      </form>
      <p className="quiet">
        On the machine that runs the server, <code>economizer dashboard</code> signs you in. Elsewhere, ask an admin for
        a token with the role viewer.
      </p>
    </main>
  );
}
