import type { TopicHint } from "@/lib/diff/schemas";
import { ConcernForm } from "../review/concern-form";
import { useLocalStorage } from "../ui/use-local-storage";
import { clearPersistedFields } from "../ui/use-persisted-fields";
import type { LineAnnotation } from "./file-lines";
import type { DiffLineRange } from "./row-layout";

/** The data needed to raise a concern from a diff line. */
export interface InlineConcernContext {
  series: number;
  version: number;
  patch: number | null;
  topics: string[];
  hints: TopicHint[];
}

interface StoredConcernForm {
  id: number;
  path: string;
  range: DiffLineRange;
}

interface InlineConcernForms {
  annotations: LineAnnotation[];
  getSelectedRanges(path: string): DiffLineRange[];
  openForm(path: string, range: DiffLineRange, extendsLast: boolean): void;
}

/** Manages the concern forms that are open on diff lines. The forms and their input persist across reloads. */
export function useInlineConcernForms(concernContext: InlineConcernContext | undefined): InlineConcernForms {
  const storageKey = `concerns ${concernContext?.series} ${concernContext?.version} ${concernContext?.patch}`;
  const [storedForms, setForms] = useLocalStorage<StoredConcernForm[]>(storageKey);
  const forms = (concernContext && storedForms) || [];

  function openForm(path: string, range: DiffLineRange, extendsLast: boolean): void {
    const formToExtend = forms.findLast((form) => extendsLast && form.path === path);
    const lineNumbers = [...range, ...(formToExtend?.range ?? [])];
    const form: StoredConcernForm = {
      id: formToExtend?.id ?? Date.now(),
      path,
      range: [Math.min(...lineNumbers), Math.max(...lineNumbers)],
    };
    if (!forms.some((existing) => existing.path === path && String(existing.range) === String(form.range)))
      setForms([...forms.filter((existing) => existing !== formToExtend), form]);
  }

  const annotations = forms.map(({ id, path, range: [line, endLine] }): LineAnnotation => {
    const { series, version, patch, topics, hints } = concernContext as InlineConcernContext;
    const closeForm = (): void => {
      clearPersistedFields(`${storageKey} ${id}`);
      setForms(forms.length > 1 ? forms.filter((form) => form.id !== id) : null);
    };
    const topic = hints.findLast((hint) => hint.path === path && hint.line >= line && hint.line <= endLine)?.topic;
    const anchor = { version, patch: patch ?? undefined, path, line, endLine };
    const node = (
      <ConcernForm
        key={id}
        {...{ series, anchor, topics, topic }}
        storageKey={`${storageKey} ${id}`}
        onClose={closeForm}
      />
    );
    return { key: `form ${id}`, path, line: endLine, node };
  });
  return {
    annotations,
    openForm,
    getSelectedRanges: (path) => forms.filter((form) => form.path === path).map(({ range }) => range),
  };
}
