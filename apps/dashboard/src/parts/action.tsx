import { useMutation } from '@tanstack/react-query';
import { type MouseEvent, type ReactNode, use, useEffect, useId, useRef, useState } from 'react';
import { Notify } from '../frame/notices';
import { useRepoIfAny } from '../repository/repository';
import { queries } from '../server/queries';
import { useSession } from '../session/session';
import { Banner, Sentence } from './card';
import { useFocusFallback } from './focus';

interface Props {
  label: string;
  /** What it acts on, for screen readers, which announce the button without its row. */
  subject?: string;
  /** The pattern of the repositories that it changes. By default the page's repository, or else all. */
  repos?: string;
  tone?: 'primary' | 'danger';
  /** It gets the fields of the dialog's form. */
  run: (fields: Record<string, string>) => Promise<unknown>;
  /** What to say afterwards, ahead of any `notice` in the server's answer. */
  done: string;
  /** With a question, a dialog asks it first and shows the children. */
  question?: string;
  children?: ReactNode;
}

/**
 * The second click of a double click. By then another row, or a dialog's button, may be under the pointer; the browser
 * counts clicks by place and time, whichever element they hit.
 */
const isRepeat = ({ detail }: MouseEvent): boolean => detail > 1;

/** A button that changes something on the server. Only those see it whom the server would allow it. */
export function Action({ label, subject, repos, tone, run, done, question, children }: Props): ReactNode {
  const notify = use(Notify);
  const heading = useId();
  const pageRepo = useRepoIfAny();
  const [attachButton, notePressed] = useFocusFallback();
  const dialog = useRef<HTMLDialogElement>(null);
  const [asking, setAsking] = useState(false);
  const { mutate, reset, isPending, error } = useMutation({
    mutationFn: run,
    async onSuccess(answer) {
      await queries.invalidateQueries();
      // Closing it gives the focus back to the button, which removing it would not.
      dialog.current?.close();
      const { notice } = answer as { notice?: string };
      notify(notice ? { text: `${done} ${notice}`, tone: 'warn' } : { text: done, tone: 'good' });
    },
    onError: ({ message }) => asking || notify({ text: message, tone: 'bad' }),
  });
  useEffect(() => {
    if (asking) dialog.current?.showModal();
  }, [asking]);
  if (!useSession().mayChange(repos ?? pageRepo ?? '*')) return null;

  const press = (click: MouseEvent): void => {
    if (isPending || isRepeat(click)) return;
    reset();
    notePressed();
    if (question) setAsking(true);
    else mutate({});
  };
  return (
    <>
      <button
        ref={attachButton}
        className={tone}
        aria-label={subject && `${label}: ${subject}`}
        aria-disabled={isPending}
        onClick={press}
      >
        {label}
      </button>
      {asking && (
        <dialog ref={dialog} aria-labelledby={heading} onClose={() => setAsking(false)}>
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              if (!isPending) mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
            }}
          >
            <h2 id={heading}>{question}</h2>
            {children}
            {error && (
              <Banner tone="bad" alert>
                <Sentence text={error.message} />
              </Banner>
            )}
            <div className="row end">
              <button type="button" onClick={() => dialog.current?.close()}>
                Cancel
              </button>
              <button
                className={tone === 'danger' ? 'danger solid' : 'primary'}
                aria-disabled={isPending}
                onClick={(click) => isRepeat(click) && click.preventDefault()}
              >
                {label}
              </button>
            </div>
          </form>
        </dialog>
      )}
    </>
  );
}
