import { type RefObject, useEffect } from "react";
import { readLocalStorage, writeLocalStorage } from "./use-local-storage";

type FieldElement = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const getFieldElements = (form: HTMLFormElement): FieldElement[] => [
  ...form.querySelectorAll<FieldElement>("input[name], textarea[name], select[name]"),
];
const isCheckbox = (field: FieldElement): field is HTMLInputElement => field.type === "checkbox";

export function clearPersistedFields(key: string): void {
  for (const prefix of ["form", "edited"]) writeLocalStorage(`${prefix} ${key}`, null);
}

/** Persists a form's input under `key`, and restores it after a reload. */
export function usePersistedFields(formRef: RefObject<HTMLFormElement | null>, key: string | undefined): void {
  useEffect(() => {
    const form = formRef.current;
    if (!form || !key) return;
    const storedValues = readLocalStorage<Record<string, string | boolean>>(`form ${key}`) ?? {};
    for (const field of getFieldElements(form)) {
      if (field.name in storedValues)
        Object.assign(field, { [isCheckbox(field) ? "checked" : "value"]: storedValues[field.name] });
    }
    if (Object.keys(storedValues).length > 0) form.closest("details")?.setAttribute("open", "");
    // Only changed fields are stored. Otherwise a restored form would select a version that is no longer the newest.
    const persistField = ({ target }: Event): void => {
      const field = target as FieldElement;
      writeLocalStorage(`form ${key}`, {
        ...readLocalStorage<object>(`form ${key}`),
        [field.name]: isCheckbox(field) ? field.checked : field.value,
      });
    };
    form.addEventListener("input", persistField);
    return () => form.removeEventListener("input", persistField);
  }, [formRef, key]);
}
