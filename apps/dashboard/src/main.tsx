import './server/jitless';
import './styles/theme.css';
import './styles/frame.css';
import './styles/parts.css';
import './styles/data.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { applyTheme, savedTheme } from './frame/theme';
import { Pages } from './pages';
import { queries } from './server/queries';
import { SignedIn } from './session/session';
import { followSignInLink } from './session/token';

applyTheme(savedTheme());
const refusal = await followSignInLink();

// A link pasted into an open dashboard changes only the fragment, which loads nothing.
addEventListener('hashchange', () => location.hash.startsWith('#code=') && location.reload());

createRoot(document.querySelector('#root') as Element).render(
  <QueryClientProvider client={queries}>
    <BrowserRouter>
      <SignedIn refusal={refusal}>
        <Pages />
      </SignedIn>
    </BrowserRouter>
  </QueryClientProvider>,
);
