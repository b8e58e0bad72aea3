import { useQuery } from '@tanstack/react-query';
import { createContext, type ReactNode, use } from 'react';
import { type Grant, hasRole } from '@economizer/contracts/access';
import { describeDashboard, endSession } from '@economizer/contracts/api/dashboard';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { matchesAny } from '@economizer/contracts/repository';
import { Notify } from '../frame/notices';
import { Waiting } from '../server/loaded';
import { call, isSignedOut, useRoute } from '../server/queries';
import { SignIn } from './sign-in';
import { forgetToken, savedToken } from './token';

const Session = createContext<Grant | undefined>(undefined);

interface Access {
  actor?: string;
  viewer: boolean;
  /** The patterns of the repositories that the token covers. */
  repos: string[];
  /** Whether the token is an admin's for all of a pattern. */
  mayChange: (repos: string) => boolean;
}

export function useSession(): Access {
  const grant = use(Session);
  const mayChange = (repos: string): boolean => !!grant && hasRole(grant, 'admin') && matchesAny(grant.repos, repos);
  return { actor: grant?.actor, viewer: !!grant && hasRole(grant, 'viewer'), repos: grant?.repos ?? [], mayChange };
}

/** A session that the server has not ended is still valid, so the browser keeps it for another try. */
export function SignOut(): ReactNode {
  const notify = use(Notify);
  const signOut = async (): Promise<void> => {
    try {
      await call(endSession, {});
    } catch (error) {
      const text = `You are still signed in: the session could not be ended. ${(error as Error).message}`;
      if (!isSignedOut(error)) {
        notify({ text, tone: 'bad' });
        return;
      }
    }
    forgetToken();
    location.reload();
  };
  return <button onClick={() => void signOut()}>Sign out</button>;
}

function SyntheticLabel(): ReactNode {
  return (
    useRoute(describeDashboard, {}).data?.synthetic && (
      <aside className="synthetic" aria-label="Demo">
        <strong>Synthetic data.</strong> A generated history: no agent or model ran, and no figure here is a real
        saving.
      </aside>
    )
  );
}

/** Shows its children to whoever is signed in, and the sign-in page to everybody else. */
export function SignedIn({ refusal, children }: { refusal?: string; children: ReactNode }): ReactNode {
  const { data, error, isPending } = useQuery({
    queryKey: [whoAmI.path],
    queryFn: async () => (savedToken() ? (await call(whoAmI, {})).grant : null),
  });
  const grant = isSignedOut(error) ? undefined : data;
  const page = (): ReactNode => {
    if (isPending) return <Waiting />;
    if (grant) return <Session value={grant}>{children}</Session>;
    const ended = isSignedOut(error) ? 'Your session has ended. Sign in again.' : error?.message;
    return <SignIn notice={refusal ?? ended} />;
  };
  return (
    <>
      <SyntheticLabel />
      {page()}
    </>
  );
}
