import { useMutation } from '@tanstack/react-query';
import { type MouseEvent, type ReactNode, use, useId, useState } from 'react';
import { Notify } from '../frame/notices';
import { queries } from '../server/queries';
import { useSession } from '../session/session';
import { Banner, Sentence } from './card';

interface Props {
  label: string;
  /** What it acts on, for screen readers, which announce the button without its row. */
  subject?: string;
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

/** A button that changes something on the server. Only admins see it. */
export function Action({ label, subject, tone, run, done, question, children }: Props): ReactNode {
  const notify = use(Notify);
  const heading = useId();
  const [asking, setAsking] = useState(false);
  const { mutate, reset, isPending, error } = useMutation({
    mutationFn: run,
    async onSuccess(answer) {
      await queries.invalidateQueries();
      setAsking(false);
      const { notice } = answer as { notice?: string };
      notify({ text: notice ? `${done} ${notice}` : done });
    },
    onError: ({ message }) => asking || notify({ text: message, failed: true }),
  });
  if (!useSession().admin) return null;

  const press = (click: MouseEvent): void => {
    if (isPending || isRepeat(click)) return;
    reset();
    if (question) setAsking(true);
    else mutate({});
  };
  return (
    <>
      <button className={tone} aria-label={subject && `${label}: ${subject}`} aria-disabled={isPending} onClick={press}>
        {label}
      </button>
      {asking && (
        <dialog ref={showModal} aria-labelledby={heading} onClose={() => setAsking(false)}>
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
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
              <button type="button" onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}>
                Cancel
              </button>
              <button
                className={tone === 'danger' ? 'danger solid' : 'primary'}
                disabled={isPending}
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

function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}
