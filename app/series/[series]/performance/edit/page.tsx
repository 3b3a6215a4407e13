import type { ReactNode } from "react";
import { BenchmarkEditorSection } from "@/components/performance/benchmark-editor-section";
import { requireReviewer } from "@/lib/accounts/roles";
import { getSeriesHref } from "@/lib/api/page-urls";
import { listSeriesBenchmarks } from "@/lib/results/benchmarks/series-benchmarks";
import { generateBenchmarkDraftFromMail } from "@/lib/results/claims/posted-results";
import { getMailByMessageId } from "@/lib/series/queries/series-accessors";
import { isAppError } from "@/lib/util/app-error";
import {
  getSearchParam,
  loadCurrentCaller,
  loadPageSeries,
  loadPageStoredSeries,
  type PageProps,
  withPageErrorHandling,
} from "../../../../page-data";

export default async function EditBenchmarkPage(props: PageProps<"series">): Promise<ReactNode> {
  const { id } = await loadPageSeries((await props.params).series);
  const backHref = getSeriesHref(id, "performance");
  await withPageErrorHandling(async () => requireReviewer(await loadCurrentCaller()));
  const [series, name, messageId] = [
    await loadPageStoredSeries(id),
    await getSearchParam(props, "name"),
    await getSearchParam(props, "mail"),
  ];
  const benchmark = (await listSeriesBenchmarks(series)).find((definition) => definition.name === name);
  const editorProps = { owner: { series: id }, backHref };
  if (benchmark?.isStanding)
    return (
      <BenchmarkEditorSection
        {...editorProps}
        initial={benchmark.source}
        note="This is a standing benchmark. Saving gives this series its own copy."
      />
    );
  if (!messageId)
    return <BenchmarkEditorSection {...editorProps} initial={benchmark?.source} replaces={benchmark?.name} />;

  const mail = await withPageErrorHandling(() => getMailByMessageId(series, messageId));
  const draft = await generateBenchmarkDraftFromMail(series, mail).then(
    (initial) => ({
      initial,
      note: "Drafted from the mail, whose last query is measured. Review the draft before you run it.",
    }),
    (error) => (isAppError(error) ? { note: error.message } : Promise.reject(error)),
  );
  return <BenchmarkEditorSection {...editorProps} {...draft} />;
}
