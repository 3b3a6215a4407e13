import type { ReactNode } from "react";

const DATE_FORMAT = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  timeZone: "UTC",
});

export function FormattedDate({ date, withTime = false }: { date: string | null; withTime?: boolean }): ReactNode {
  if (!date) return "no date";
  return (
    <time dateTime={date} className="whitespace-nowrap">
      {DATE_FORMAT.format(new Date(date))}
      {withTime && `, ${date.slice(11, 16)} UTC`}
    </time>
  );
}
