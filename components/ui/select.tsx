"use client";

import { type ReactNode, useLayoutEffect, useRef } from "react";
import { FormField } from "./form-controls";

export type SelectOption = [value: string, label: string];

interface Props {
  label: string;
  name?: string;
  /** The label of a leading option with an empty value, which is not submitted. */
  emptyOptionLabel?: string;
  options: SelectOption[];
  value?: string;
  onChange?(value: string): void;
}

export function Select({ label, name, emptyOptionLabel, options, value, onChange }: Props): ReactNode {
  const selectRef = useRef<HTMLSelectElement>(null);
  const defaultValue = emptyOptionLabel || value !== undefined ? undefined : options[0]?.[0];
  const previousDefault = useRef(defaultValue);
  // The browser keeps the selected option when a live refresh puts a new one first, such as a new version.
  useLayoutEffect(() => {
    const select = selectRef.current;
    if (select && defaultValue !== undefined && select.value === previousDefault.current) select.value = defaultValue;
    previousDefault.current = defaultValue;
  }, [defaultValue]);
  if (options.length === 0) return null;
  return (
    <FormField label={label}>
      <select
        ref={selectRef}
        name={name}
        value={value}
        onChange={({ target }) => onChange?.(target.value)}
        className="field max-w-64"
      >
        {emptyOptionLabel && <option value="">{emptyOptionLabel}</option>}
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </FormField>
  );
}

export const renderOptions = (values: string[]): ReactNode =>
  values.map((value) => <option key={value}>{value}</option>);
