import type { ReactNode } from "react";

export function Panel({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="box min-w-0">
      <header className="box-title">
        <h2>{title}</h2>
        {note && <span className="text-muted">{note}</span>}
      </header>
      <div className="space-y-3 p-3">{children}</div>
    </section>
  );
}
