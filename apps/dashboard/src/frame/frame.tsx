import { type ReactNode, useEffect, useRef } from 'react';
import { Link, NavLink, Outlet, useLocation } from 'react-router';
import { skillQueue } from '@economizer/contracts/api/skills';
import { count } from '@economizer/format/figures';
import { useRoute } from '../server/queries';
import { SignOut, useSession } from '../session/session';
import logo from './logo.svg';
import { Notices } from './notices';
import { ThemeChoice } from './theme';

function Reports(): ReactNode {
  const { pathname } = useLocation();
  const waiting = useRoute(skillQueue, { query: { limit: 1 } }).data?.total ?? 0;
  return (
    <>
      <NavLink to="/">Overview</NavLink>
      <NavLink to="/plan">Plan</NavLink>
      <NavLink to="/repositories" className={/^\/(repository|tasks)\b/.test(pathname) ? 'within' : ''}>
        Repositories
      </NavLink>
      <NavLink to="/conversations">Conversations</NavLink>
      <NavLink to="/fleet">Fleet</NavLink>
      <NavLink to="/approvals">Approvals {waiting > 0 && <span className="count">{count(waiting)}</span>}</NavLink>
      <NavLink to="/trials">Trials</NavLink>
      <NavLink to="/settings">Settings</NavLink>
    </>
  );
}

export function Frame(): ReactNode {
  const { actor, viewer } = useSession();
  const { pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(pathname);

  // As after a page load: at the top, and read from the start by a screen reader.
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    scrollTo(0, 0);
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [pathname]);

  return (
    <Notices>
      <header className="top">
        <a className="skip" href="#content">
          Skip to the content
        </a>
        <Link className="brand" to="/">
          <img src={logo} alt="" width={24} height={24} />
          Economizer
        </Link>
        <nav aria-label="Organisation">
          {viewer ? <Reports /> : <NavLink to="/conversations">My conversations</NavLink>}
          <NavLink to="/budgets">Budgets</NavLink>
          <NavLink to="/mine">My spend</NavLink>
        </nav>
        <div className="account">
          <ThemeChoice />
          <span className="actor">{actor}</span>
          <SignOut />
        </div>
      </header>
      <main id="content" className="content stack" tabIndex={-1} ref={main}>
        <Outlet />
      </main>
    </Notices>
  );
}
