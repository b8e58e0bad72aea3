import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { useAddress } from './address';

/** Puts a filter's value in the address, and goes back to the first page. */
function useFilter(name: string): [value: string | undefined, set: (value: string) => void] {
  const address = useAddress();
  const navigate = useNavigate();
  return [address.get(name), (value) => void navigate(address.with({ [name]: value, page: undefined }))];
}

interface ChoiceProps {
  label: string;
  name: string;
  options: readonly (readonly [value: string, text: string])[];
  /** What applies while the address names nothing. The first option by default. */
  otherwise?: string;
}

export function Choice({ label, name, options, otherwise = options[0]?.[0] }: ChoiceProps): ReactNode {
  const [value = otherwise ?? '', set] = useFilter(name);
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <select aria-label={label} value={value} onChange={(event) => set(event.target.value)}>
      {all.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** It applies on Enter. */
export function Search({ label, name }: { label: string; name: string }): ReactNode {
  const [value = '', set] = useFilter(name);
  // What was typed gives way when the address changes, as on Back.
  const [typed, setTyped] = useState({ over: value, text: value });
  const apply = (text: string): void => {
    setTyped({ over: text, text });
    set(text);
  };
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={190}
      value={typed.over === value ? typed.text : value}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && apply(currentTarget.value.trim())}
      onChange={({ target }) =>
        target.value === '' && value ? apply('') : setTyped({ over: value, text: target.value })
      }
    />
  );
}
